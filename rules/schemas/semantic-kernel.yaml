# After PromptTemplateConfig in microsoft/semantic-kernel.
type: object
properties:
  name: {type: string}
  description: {type: string}
  template: {type: [string, object]}
  template_format: {enum: [semantic-kernel, handlebars, liquid, jinja2]}
  input_variables:
    type: array
    items:
      type: object
      required: [name]
      properties:
        name: {type: string}
        description: {type: string}
        default: true
        is_required: {type: boolean}
        json_schema: {type: [string, object]}
        allow_dangerously_set_content: {type: boolean}
      additionalProperties: false
  output_variable:
    type: object
    properties:
      description: {type: string}
      json_schema: {type: [string, object]}
    additionalProperties: false
  execution_settings:
    type: object
    additionalProperties: {$ref: "common.yaml#/$defs/sampling"}
  allow_dangerously_set_content: {type: boolean}
  instructions: {type: string}
additionalProperties: false
