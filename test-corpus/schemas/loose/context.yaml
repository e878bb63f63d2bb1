type: object # expect: loose-context-schema, loose-context-schema
properties: # expect: nothing
  score: {type: number, minimum: 0} # expect: loose-context-schema
  note: {type: string, pattern: "^.*$"} # expect: loose-context-schema
  tags: {type: array, items: {enum: [a, b]}} # expect: loose-context-schema
  anything: {} # expect: loose-context-schema
  api_key: {type: string, maxLength: 40} # expect: loose-context-schema
  customerEmail: {type: string} # expect: loose-context-schema
  身份证号: {type: string, pattern: "^[0-9]{18}$"} # expect: loose-context-schema
  order: {$ref: "#/$defs/order"} # expect: nothing
$defs:
  order:
    additionalProperties: false
    properties:
      total: {type: integer} # expect: loose-context-schema
      parent: {$ref: "#/$defs/order"} # expect: nothing
