import re


def log_run(graph, state):
    final = graph.invoke(state)
    open(f"runs/{final['run_id']}.log", "w")
    # expect: output-to-sink
    open(f"runs/{final['title']}.log", "w")


# expect: nothing
def save_draft(llm, topic):
    title = llm.predict(topic)
    open(re.sub(r"[^a-z0-9]+", "-", title), "w")
