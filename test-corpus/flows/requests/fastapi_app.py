from typing import Literal

from fastapi import Depends, FastAPI
from pydantic import BaseModel, Field

app = FastAPI()


class Order(BaseModel):
    note: str
    size: Literal["small", "large"]
    count: int
    code: str = Field(pattern="^[A-Z]{3}$")


@app.post("/order")
def order(body: Order):
    # expect: untrusted-system-prompt
    return client.messages.create(model="small", system=f"你是咖啡师。顾客备注：{body.note}", messages=[])


@app.post("/limited")
def limited(body: Order, page: int, shop=Depends(current_shop)):
    # expect: nothing
    brief = f"You are a barista of {shop}. Serve {body.count} {body.size} cups of {body.code}, page {page}."
    return client.messages.create(model="small", system=brief, messages=[])
