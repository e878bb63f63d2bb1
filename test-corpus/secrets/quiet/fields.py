def decode_session_token(raw):
    claims = jwt.decode(raw)
    return {"name": claims.name}


class Feed:
    label: str
    is_delayed: bool


class PaidFeed(Feed):
    def __init__(self, user, api_secret):
        self.connection = connect(user, api_secret)


PaidFeed("desk", os.environ["FEED_API_SECRET"])


def brief(cookie, credentials, feed: Feed):
    session = decode_session_token(cookie)
    client.messages.create(system=f"You brief {session.name}, who signs in as {credentials.username}.")
    client.messages.create(system=f"You quote prices. Delayed: {feed.is_delayed}.")


RECEIPTS = {"付款凭证": "请上传银行回单"}
client.messages.create(system=f"你是报销助手。{RECEIPTS['付款凭证']}")
