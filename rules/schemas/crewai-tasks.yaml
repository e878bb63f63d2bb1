# After the fields of Task in crewAIInc/crewAI.
type: object
additionalProperties:
  if: {type: object}
  then: {$ref: "#/$defs/task"}
$defs:
  task:
    type: object
    properties:
      name: {type: string}
      description: {type: string}
      expected_output: {type: string}
      agent: {type: string}
      context: {type: array}
      tools: {type: array}
      async_execution: {type: boolean}
      human_input: {type: boolean}
      markdown: {type: boolean}
      create_directory: {type: boolean}
      output_file: {type: string}
      guardrail: true
      guardrail_max_retries: {type: integer}
    additionalProperties: false
    if:
      anyOf: [required: [description], required: [expected_output]]
    then: {required: [description, expected_output]}
