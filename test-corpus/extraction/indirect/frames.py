# expect: prompt
FRAME = """You work at the information desk of a small harbour, and you speak to visitors all day long.
Keep each answer to a few plain sentences, with no lists and no headings, since it is read aloud.
Today: {duty}"""
# expect: part
CALM = "tell visitors about the boat trips along the coast."
# expect: part
STORM = "tell visitors that the pier is closed for the whole of the day."


def brief(is_calm):
    text = FRAME.format(duty=CALM) if is_calm else FRAME.format(duty=STORM)
    return [{"role": "system", "content": text}]


# expect: nothing
def pick(prompts, key):
    return [{"role": "system", "content": prompts[key]}]


def at_desk(key):
    # expect: prompt
    return pick({"lost": "You look after the lost property of the harbour."}, key)
