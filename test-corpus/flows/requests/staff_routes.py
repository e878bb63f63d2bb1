from fastapi import APIRouter, Depends

router = APIRouter()


@router.post("/admin/greeting/preview")
def preview(tone: str):
    # expect: no untrusted-system-prompt
    return client.messages.create(model="m", system=f"You greet sailors in a {tone} tone.", messages=[])


@router.post("/greeting/draft")
def draft(tone: str, user=Depends(require_admin)):
    return client.messages.create(model="m", system=f"You draft greetings in a {tone} tone.", messages=[])


@router.post("/greeting", summary="Uses the tone that an admin suggested")
def greet(tone: str):
    # expect: untrusted-system-prompt
    return client.messages.create(model="m", system=f"You welcome guests in a {tone} tone.", messages=[])


@router.post("/rooms")
def open_room(title: str):
    # expect: no untrusted-system-prompt
    table.insert({"room_id": 7, "role": "system", "content": f"Room opened: {title}"})


@router.post("/recap")
def recap(body: Recap):
    return send_recap(body)


def send_recap(body):
    # expect: untrusted-system-prompt
    return post({"model": "m", "system": f"You are a harbour clerk. Sum up this conversation: {body.messages}"})
