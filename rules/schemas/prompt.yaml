# `*.prompt.json`, `*.prompt.yaml` and `*.prompt.toml`: settings for a chat model, or a bare list of messages.
if: {type: array}
then: {$ref: "#/$defs/messages"}
else: {$ref: "#/$defs/settings"}
$defs:
  sampling: {$ref: "common.yaml#/$defs/sampling"}
  settings:
    $ref: "#/$defs/sampling"
    properties:
      name: {type: string}
      description: {type: [string, object]}
      model:
        anyOf:
          - {type: string, minLength: 1}
          - $ref: "#/$defs/sampling"
            properties:
              parameters: {$ref: "#/$defs/sampling"}
              options: {$ref: "#/$defs/sampling"}
              config: {$ref: "#/$defs/sampling"}
      modelParameters: {$ref: "#/$defs/sampling"}
      model_parameters: {$ref: "#/$defs/sampling"}
      generationConfig: {$ref: "#/$defs/sampling"}
      generation_config: {$ref: "#/$defs/sampling"}
      sampling: {$ref: "#/$defs/sampling"}
      config: {$ref: "#/$defs/maybeSampling"}
      parameters: {$ref: "#/$defs/maybeSampling"}
      params: {$ref: "#/$defs/maybeSampling"}
      options: {$ref: "#/$defs/maybeSampling"}
      settings: {$ref: "#/$defs/maybeSampling"}
      system: {type: [string, array, object]}
      system_prompt: {type: [string, array, object]}
      systemPrompt: {type: [string, array, object]}
      messages: {$ref: "#/$defs/messages"}
      tools: {type: [array, object], items: {$ref: "#/$defs/tool"}}
      variables: true
      inputs: true
      input: true
      testData: true
      evaluators: true
    additionalProperties: false
  maybeSampling:
    if: {type: object}
    then: {$ref: "#/$defs/sampling"}
  messages:
    type: array
    items:
      type: object
      properties:
        role: {enum: [system, developer, user, assistant, tool, function, model, human, ai, placeholder]}
        content: {type: [string, array, object]}
      additionalProperties: false
      allOf:
        - anyOf: [required: [role], required: [type]]
        - if: {required: [role], properties: {role: {enum: [system, developer, user]}}}
          then:
            anyOf: [required: [content], required: [parts], required: [text], required: [template], required: [file]]
  tool:
    type: [string, object]
    properties:
      type: {type: string}
      name: {type: string}
      description: {type: string}
      parameters: {type: [object, array]}
      input_schema: {type: object}
      function:
        type: object
        required: [name]
        properties:
          name: {type: string}
          description: {type: string}
          parameters: {type: object}
        additionalProperties: false
    additionalProperties: false
    if:
      anyOf: [{required: [type], properties: {type: {const: function}}}, required: [description]]
    then:
      anyOf: [required: [name], required: [function], required: [id]]
