from enum import Enum


class Crew(str, Enum):
    # expect: prompt
    COOK = "You are the cook of a trawler, and you plan meals for six."
    # expect: prompt
    MATE = "You are the mate of a trawler, and you plan the watches."


class Shore(Enum):
    # expect: prompt
    AGENT = "You are a shipping agent who books berths and pilots."
    # expect: nothing
    UNSENT = "You are a member of this enum that no code ever reads."


def opening(crew: Crew):
    return [{"role": "system", "content": crew.value}], [{"role": "system", "content": Shore.AGENT.value}]
