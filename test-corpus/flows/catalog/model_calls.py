import os, json, boto3, ollama, litellm, anthropic, openai, dspy, cohere, replicate, instructor, requests
from google import genai
from transformers import pipeline
from huggingface_hub import InferenceClient
from langchain_openai import ChatOpenAI
from langchain.chains import LLMChain
from mistralai import Mistral
from pydantic_ai import Agent
from agents import Runner
from llama_cpp import Llama


def a(q):
    exec(anthropic.Anthropic().messages.create(model="m", messages=q).content[0].text)  # expect: output-to-sink


def a2(q, kw):
    exec(anthropic.Anthropic().messages.create(**kw).content[0].text)  # expect: output-to-sink


def b(q):
    exec(genai.Client().models.generate_content(model="m", contents=q).text)  # expect: output-to-sink


def c(q):
    exec(ollama.chat(model="m", messages=q)["message"]["content"])  # expect: output-to-sink


def d(q):
    exec(litellm.completion(model="m", messages=q).choices[0].message.content)  # expect: output-to-sink


def e(q):
    r = boto3.client("bedrock-runtime").invoke_model(body=q)
    exec(json.loads(r["body"].read())["completion"])  # expect: output-to-sink


def f(q):
    gen = pipeline("text-generation")
    exec(gen(q)[0]["generated_text"])  # expect: output-to-sink


def g(q):
    exec(InferenceClient().text_generation(q))  # expect: output-to-sink


def g2(q, model, tokenizer):
    ids = model.generate(**tokenizer(q), max_new_tokens=9)
    exec(tokenizer.decode(ids[0]))  # expect: output-to-sink


def h(q):
    exec(ChatOpenAI().invoke(q).content)  # expect: output-to-sink


def h2(q, prompt):
    pipe = prompt | ChatOpenAI() | StrOutputParser()
    exec(pipe.invoke({"q": q}))  # expect: output-to-sink


def h5(q, llm):
    exec(llm.with_structured_output(Plan).invoke(q).code)  # expect: output-to-sink


def h6(q, llm):
    for call in llm.bind_tools([]).invoke(q).tool_calls:
        os.system(call["args"]["cmd"])  # expect: output-to-sink


def i(q):
    exec(Mistral().chat.complete(model="m", messages=q).choices[0].message.content)  # expect: output-to-sink


def j(q):
    helper = Agent("openai:m")
    exec(helper.run_sync(q).output)  # expect: output-to-sink


async def k(q, a):
    exec((await Runner.run(a, q)).final_output)  # expect: output-to-sink


def l(q):
    exec(dspy.Predict("q -> code")(q=q).code)  # expect: output-to-sink


def l2(q):
    write = dspy.ChainOfThought("q -> code")
    exec(write(q=q).code)  # expect: output-to-sink


def m(q):
    exec(cohere.Client().chat(message=q).text)  # expect: output-to-sink


def n(q):
    exec("".join(replicate.run("meta/llama", input={"prompt": q})))  # expect: output-to-sink


def o(q):
    exec(Llama("m")(q)["choices"][0]["text"])  # expect: output-to-sink


def p(q):
    buf = ""
    for chunk in openai.OpenAI().chat.completions.create(model="m", messages=q, stream=True):
        buf += chunk.choices[0].delta.content or ""
    exec(buf)  # expect: output-to-sink


def r(q):
    x = requests.post("http://localhost:11434/api/generate", json={"model": "m", "prompt": q})
    exec(x.json()["response"])  # expect: output-to-sink


def s(resp):
    exec(resp["choices"][0]["message"]["content"])  # expect: output-to-sink


def t(q):
    with anthropic.Anthropic().messages.stream(model="m", messages=q) as stream:
        exec(stream.get_final_text())  # expect: output-to-sink


def u(q, index):
    exec(str(index.as_query_engine().query(q)))  # expect: output-to-sink


def v(q, crew):
    exec(openai.OpenAI().responses.create(model="m", input=q).output_text)  # expect: output-to-sink


def w(q):
    for block in anthropic.Anthropic().messages.create(model="m", messages=q).content:
        if block.type == "tool_use":
            os.system(block.input["command"])  # expect: output-to-sink


class Role:
    async def act(self, q):
        exec(await self._aask(q))  # expect: output-to-sink
    async def act2(self, q):
        exec(await self.llm.aask(q))  # expect: output-to-sink
    def act3(self, q):
        exec(self.submit_prompt(q))  # expect: output-to-sink


def sh(command):
    os.system(command)  # expect: output-to-sink
TOOLS = {"sh": sh}


def x(q):
    call = openai.OpenAI().chat.completions.create(model="m", messages=q).choices[0].message.tool_calls[0]
    TOOLS[call.function.name](**json.loads(call.function.arguments))
