def update_parcel(cursor, **changes):
    columns = ", ".join(f"{column} = ?" for column in changes)
    # expect: no output-to-sink
    cursor.execute(f"UPDATE parcels SET {columns}", list(changes.values()))


def search_parcels(cursor, **filters):
    tests = " OR ".join(f"note = '{value}'" for value in filters.values())
    # expect: output-to-sink
    cursor.execute(f"SELECT * FROM parcels WHERE {tests}")


# expect: nothing
def annotate(cursor, question):
    note = llm.invoke(question)
    update_parcel(cursor, note=note)
    search_parcels(cursor, note=note)
