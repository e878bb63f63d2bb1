# expect: nothing
type: object
required: [version]
unevaluatedProperties: false
allOf: [$ref: "#/$defs/fields"]
$defs:
  unused: {type: string}
  fields:
    properties:
      version: {const: 2}
      score: {type: integer, minimum: 0, maximum: 100}
      备注: {type: [string, "null"], maxLength: 50}
      email_verified: {type: boolean}
      max_tokens: {type: integer, minimum: 1, maximum: 4096}
      phone: {type: string, pattern: '^1[0-9]{2}\*{4}[0-9]{4}$'}
      since: {anyOf: [{type: string, format: date}, {type: "null"}]}
      flags: {type: object, maxProperties: 5, additionalProperties: {type: boolean}}
