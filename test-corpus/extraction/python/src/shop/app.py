import os
from pathlib import Path
from textwrap import dedent

from agents import Agent
from langchain_core.prompts import ChatPromptTemplate

from shop import RETURNS_TEXT, texts
from shop.gateway import Counter, Desk, ask as consult


def returns(question):
    return consult(RETURNS_TEXT, question)


def by_team(team, question):
    return consult(texts.BY_TEAM[team], question)


# expect: prompt
front = Desk("You are the front desk of a bicycle shop. Greet people.")


class PartsCounter(Counter):
    # expect: prompt
    voice = "You are the parts counter. Name parts by their usual names."


def build(with_tour):
    # expect: prompt
    prompt = dedent("""
        You are a guide to cycling routes around the lake.
    """).strip()
    if with_tour:
        # expect: part
        prompt += " Mention the guided tour that leaves each morning."
    return prompt


def routes(question):
    return consult(build(True), question)


def summarise(text):
    # expect: nothing
    prompt = "You are an editor. Summarise the following text for me."
    return consult(None, prompt + text)


def brief(context, agent):
    # expect: prompt
    return "You are a fitter of saddles " "and of handlebars. Ask first."


fitter = Agent(name="fitter", instructions=brief)

# expect: prompt
chain = ChatPromptTemplate.from_messages([("system", "You are a translator of manuals into {language}."), ("human", "{text}")])


def fallback(question):
    # expect: prompt
    return consult(os.getenv("SHOP_VOICE", "You are a calm voice for the shop's telephone line."), question)


def load(name):
    return (Path(__file__).parent / "briefs" / f"{name}.txt").read_text()


def hire(question):
    return consult(load("hire"), question)


def template(question):
    # expect: prompt
    return consult("你是{shop}的客服，请礼貌地回答顾客的问题。".format(shop="单车店"), question)
