# After spec/spec.md in microsoft/prompty, and the earlier form with `api`, `configuration` and `parameters`.
type: object
properties:
  name: {type: string}
  displayName: {type: string}
  description: {type: string}
  metadata: {type: object}
  authors: {type: [array, string]}
  tags: {type: [array, string, object]}
  version: true
  model:
    type: [string, object]
    properties:
      id: {type: string}
      provider: {type: string}
      apiType: {type: string}
      api: {type: string}
      connection: {type: [object, string]}
      configuration: {type: object}
      options: {$ref: "common.yaml#/$defs/sampling"}
      parameters: {$ref: "common.yaml#/$defs/sampling"}
      response: true
    additionalProperties: false
  inputs: {$ref: "#/$defs/properties"}
  outputs: {$ref: "#/$defs/properties"}
  sample: {type: [object, string, array]}
  tools:
    type: [array, object]
    items:
      type: object
      properties:
        name: {type: string}
        kind: {type: string}
        description: {type: string}
        parameters: {type: [array, object]}
        bindings: {type: [object, array]}
        strict: {type: boolean}
      additionalProperties: false
  template: {type: [string, object]}
additionalProperties: false
$defs:
  # In a map, any value is shorthand for a default.
  properties:
    type: [object, array]
    items:
      type: object
      properties:
        name: {type: string}
        kind: {type: string}
        description: {type: string}
        required: {type: boolean}
        default: true
        example: true
        enumValues: {type: array}
      additionalProperties: false
