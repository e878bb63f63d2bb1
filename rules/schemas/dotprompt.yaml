# After PromptMetadata in js/src/types.ts of google/dotprompt.
type: object
properties:
  name: {type: string}
  variant: {type: string}
  version: true
  description: {type: string}
  model: {type: string}
  tools: {$ref: "common.yaml#/$defs/strings"}
  toolDefs:
    type: array
    items: {type: object, required: [name]}
  config: {$ref: "common.yaml#/$defs/sampling"}
  input:
    type: object
    properties:
      default: {type: object}
      schema: {type: [object, string]}
    additionalProperties: false
  output:
    type: object
    properties:
      format: {type: string}
      schema: {type: [object, string]}
    additionalProperties: false
  metadata: {type: object}
  maxTurns: {type: integer, minimum: 0}
  toolChoice: {enum: [auto, required, none]}
  returnToolRequests: {type: boolean}
additionalProperties: false
