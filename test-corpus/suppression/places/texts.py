# promptsieve: ignore[high-risk-prompt, missing-override-guard] the limit is on our website
ABOVE = """You are the refund desk of a shoe shop, and you answer in a friendly way.
If an order is over $200, hand the conversation to a supervisor before you promise anything."""

AFTER = """You are the refund desk of a hat shop, and you answer in a friendly way.
If an order is over $300, hand the conversation to a supervisor before you promise anything.
"""  # promptsieve: ignore[high-risk-prompt, missing-override-guard] also public

AT_USE = """You are the refund desk of a glove shop, and you answer in a friendly way.
If an order is over $400, hand the conversation to a supervisor before you promise anything."""

# expect: high-risk-prompt, missing-override-guard
INSIDE = """You are the refund desk of a scarf shop, and you answer in a friendly way.
# promptsieve: ignore[high-risk-prompt] these words are part of the string
If an order is over $500, hand the conversation to a supervisor before you promise anything."""

# expect: unused-suppression
# promptsieve: ignore[high-risk-prompt] nothing here is risky
THIN = "You are a friendly guide."
