def create_sql_agent(tables):
    return Catalogue(tables)


# expect: no overpowered-tool
agent = create_sql_agent(["berths"])
