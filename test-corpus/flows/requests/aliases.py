from datetime import date
from typing import Annotated, Literal

Store = Annotated[Shelf, Depends(open_shelf)]
Tone = Literal["calm", "lively"]
Remark = Annotated[str, Body()]


@app.post("/tour")
def tour(request: Request, store: Store, tone: Tone, remark: Remark, day: str):
    # expect: nothing
    SystemMessage(f"You guide visitors around {store.name}.")
    SystemMessage(f"You guide visitors in a {tone} voice.")
    SystemMessage(f"You guide visitors of {request.app.state.museum} today.")
    SystemMessage(f"You guide visitors on {date.fromisoformat(day)}.")
    # expect: untrusted-system-prompt
    SystemMessage(f"You guide a visitor who said {remark}.")
    # expect: untrusted-system-prompt
    SystemMessage(f"You guide a visitor who came by {request.url}.")
