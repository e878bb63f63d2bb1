import asyncio

from pydantic import BaseModel, Field


class Desk(BaseModel):
    # expect: prompt
    system_prompt: str = Field(default="You are the night porter of a harbour hotel. Be discreet.")


def options(parser):
    # expect: prompt
    parser.add_argument("--system-prompt", default="You are a chandler who knows every kind of rope.")
    # expect: nothing
    parser.add_argument("--system-prompt-file", help="Read the words that open each talk from this file.")
    return translate("system_prompt", "Enter the system prompt here, or leave it empty.")


def form(ui):
    # expect: prompt
    return ui.Textbox(value="You are a pilot who guides ships into the harbour.", label="System message")


def local(llm, question):
    # expect: prompt
    return llm(f"<|im_start|>system\nYou are a sailmaker. Answer briefly.<|im_end|>\n<|im_start|>user\n{question}")


# expect: nothing
def ask(client, brief):
    """Use this in place of writing <|im_start|>system by hand. Give it the brief as plain text."""
    return client.chat.completions.create(model="small", messages=[{"role": "system", "content": brief}])


async def later(client):
    # expect: prompt
    return await asyncio.to_thread(ask, client, "You are a diver who reports on the state of hulls.")


def remember(log):
    # expect: prompt
    log.keep("system", "You are a customs officer who explains forms in plain words.")
    # expect: nothing
    log.keep("system", "The connection to the harbour office has been lost.")
