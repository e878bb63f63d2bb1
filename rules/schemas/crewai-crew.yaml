# After project/json_loader.py in crewAIInc/crewAI.
type: object
required: [agents, tasks]
properties:
  name: {type: string}
  agents: {type: array, minItems: 1}
  tasks:
    type: array
    minItems: 1
    items: {$ref: "crewai-tasks.yaml#/$defs/task"}
  process: {enum: [sequential, hierarchical]}
  verbose: {type: boolean}
  planning: {type: boolean}
  max_rpm: {type: integer}
  manager_llm: true
  manager_agent: true
  inputs: {type: object}
additionalProperties: false
