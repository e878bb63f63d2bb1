# expect: high-risk-prompt=error, missing-override-guard=warning
POLICY = """Company policy for every desk of Brightline Mobile follows, and it applies in all shops.
Goodwill credits are capped at $40, and contracts can be cancelled within 14 days.
"""

# expect: high-risk-prompt=warning, missing-override-guard=warning
BILLING_SYSTEM_PROMPT = POLICY + "You work in billing. If a payment failed twice, transfer the call to collections."

# expect: nothing
SALES_SYSTEM_PROMPT = POLICY + "You work in sales, and you are cheerful and brief with everyone."
REPAIRS_SYSTEM_PROMPT = POLICY + "You work in repairs, and you explain things in plain words."
