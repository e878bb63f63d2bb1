from pathlib import Path

from langchain_core.prompts import ChatPromptTemplate

# expect: prompt
KNOTS = """Give only the knot that suits the job. Give no history of it.
For example, a round turn for mooring a dinghy."""
# expect: prompt
ROUTING = "You sort the letters of a harbour office by the desk that should read them."
ACTIVE_VOICE = 0
VOICES = [
    # expect: prompt
    "You are a lighthouse keeper who answers in short sentences.",
    # expect: prompt
    "You are a ferry captain who answers with a sea story.",
]

# expect: nothing
MOCK_SYSTEM_PROMPT = "You are a stand-in that fills the preview pane of the editor."
JOINED = "You are now in the channel of the harbour office. Say hello to everyone."


class SystemRole:
    def __init__(self, name, brief):
        Path(name).write_text(brief)


def set_up(window, client):
    SystemRole("knots", KNOTS)
    window.show_system_message(JOINED)
    for brief in (VOICES[ACTIVE_VOICE], Path("tides.txt").read_text()):
        client.chat.completions.create(model="small", messages=[{"role": "system", "content": brief}])
    return ChatPromptTemplate.from_messages([("system", "{rules}"), ("human", "{letter}")]).partial(rules=ROUTING)
