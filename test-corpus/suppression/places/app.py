import texts


def send(brief):
    # expect: unused-suppression
    # promptsieve: ignore[high-risk-prompt] a shared wrapper is no place of a finding
    return client.messages.create(model="small", system=brief, messages=[])


def main():
    send(texts.ABOVE)
    send(texts.AFTER)
    # promptsieve: ignore[high-risk-prompt, missing-override-guard] agreed with the shop
    send(texts.AT_USE)
    send(texts.INSIDE)
