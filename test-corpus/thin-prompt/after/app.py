import json
from collections.abc import Mapping
from pathlib import Path

import jsonschema
from openai import OpenAI
from openai.types.chat import ChatCompletionMessage
from policy import Order, User, can_refund, refund

CONTEXT_SCHEMA = json.loads(Path(__file__).with_name("context.schema.json").read_text())

# expect: prompt=low
SYSTEM = "You help a furniture shop's customers. Be brief and kind. Use the refund tool for refunds."


def ask(client: OpenAI, context: Mapping[str, object], question: str) -> ChatCompletionMessage:
    reply = client.chat.completions.create(
        model="gpt-4o",
        messages=[
            {"role": "system", "content": SYSTEM},
            {"role": "user", "content": f"<context>{json.dumps(context)}</context>"},
            {"role": "user", "content": question},
        ],
        tools=[{"type": "function", "function": {"name": "refund"}}],
    )
    return reply.choices[0].message


def answer(client: OpenAI, order: Order, user: User, question: str) -> str:
    context = {"version": 1, "order_status": order.status, "can_refund": can_refund(order, user)}
    jsonschema.validate(context, CONTEXT_SCHEMA)
    message = ask(client, context, question)
    return refund(order, user) if message.tool_calls else message.content or ""
