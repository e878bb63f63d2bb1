from dataclasses import dataclass


@dataclass
class Order:
    status: str
    total_cents: int
    age_days: int
    refunded: bool = False


@dataclass
class User:
    fraud_score: int
    is_manager: bool


def can_refund(order: Order, user: User) -> bool:
    if order.age_days > 90 and not user.is_manager:
        return False
    return order.total_cents < 20_000 and user.fraud_score <= 70


def refund(order: Order, user: User) -> str:
    if not can_refund(order, user):
        return "needs_review"
    order.refunded = True
    return "refunded"
