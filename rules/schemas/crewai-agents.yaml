type: object
additionalProperties:
  if: {type: object}
  then: {$ref: crewai-agent.yaml}
