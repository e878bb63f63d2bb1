from langchain_core.tools import tool


class GraphStore:
    def query(self, query): ...


class Ledger:
    def describe_account(self, name):
        return self.accounts.get(name.strip().lower())


class Warehouse:
    def describe_account(self, name):
        return self.conn.execute(f"DESCRIBE {name}")


class Desk:
    graph: GraphStore
    ledger: Ledger = Field(exclude=True)

    def ask(self, question):
        # expect: output-to-sink
        return self.graph.query(self.llm.predict(question))

    def describe(self, question):
        # expect: nothing
        return self.ledger.describe_account(self.llm.predict(question))


@tool
def rename(title: str):
    changes = {"title": title}
    columns = ", ".join(f"{column} = ?" for column, value in changes.items())
    db.execute(f"UPDATE notes SET {columns}", list(changes.values()))
    db.execute(f"INSERT INTO notes ({', '.join(changes.keys())}) VALUES (?)", [title])


@tool
def update(changes: dict):
    columns = ", ".join(f"{column} = ?" for column, value in changes.items())
    # expect: output-to-sink
    db.execute(f"UPDATE notes SET {columns}", list(changes.values()))


# expect: nothing
def set_columns(**fields):
    changes = {column: value for column, value in fields.items() if column in COLUMNS}
    changes["edited"] = now()
    columns = ", ".join(f"{column} = ?" for column in changes)
    db.execute(f"UPDATE notes SET {columns}", list(changes.values()))


@tool
def retitle(title: str):
    set_columns(title=title)
