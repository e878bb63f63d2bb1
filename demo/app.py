from openai import OpenAI

from prompts import SUMMARY_PROMPT, SUPPORT_PROMPT

client = OpenAI()


def ask(system: str, question: str) -> str | None:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    return client.chat.completions.create(model="gpt-4o", messages=messages).choices[0].message.content


def support(question: str) -> str | None:
    return ask(SUPPORT_PROMPT, question)


def summarise(conversation: str) -> str | None:
    return ask(SUMMARY_PROMPT, conversation)
