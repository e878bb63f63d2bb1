import yaml

with open("agents.yaml") as file:
    config = yaml.safe_load(file)


def review(client, report):
    return client.messages.create(model="small", system=config["reviewer"]["brief"], messages=[report])
