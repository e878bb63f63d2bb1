# After pkg/prompt/prompt.go in github/gh-models.
type: object
required: [messages]
properties:
  name: {type: [string, number]}
  description: {type: string}
  model: {type: string}
  modelParameters: {$ref: "common.yaml#/$defs/sampling"}
  responseFormat: {enum: [text, json_object, json_schema]}
  jsonSchema: {type: string}
  messages:
    type: array
    items:
      type: object
      required: [role]
      properties:
        role: {enum: [system, user, assistant, developer]}
        content: {type: [string, number]}
      additionalProperties: false
  testData: {type: array, items: {type: object}}
  evaluators: {$ref: "common.yaml#/$defs/evaluators"}
additionalProperties: false
if: {required: [responseFormat], properties: {responseFormat: {const: json_schema}}}
then: {required: [jsonSchema]}
