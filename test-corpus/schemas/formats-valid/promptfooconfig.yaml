# expect: nothing
prompts: ["Translate {{text}}"]
providers:
  - openai:gpt-4o: {config: {temperature: 0}}
  - id: ollama:llama3
    config: {temperature: "{{ env.TEMPERATURE }}"}
defaultTest:
  assert:
    - $ref: "#/assertionTemplates/polite"
    - type: a-newer-assertion
tests: file://tests.csv
