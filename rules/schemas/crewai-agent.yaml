# After the fields of Agent in crewAIInc/crewAI.
type: object
properties:
  role: {type: string}
  goal: {type: string}
  backstory: {type: string}
  llm: {type: [string, object]}
  function_calling_llm: {type: [string, object]}
  tools: {type: array}
  verbose: {type: boolean}
  cache: {type: boolean}
  allow_delegation: {type: boolean}
  allow_code_execution: {type: boolean}
  code_execution_mode: {enum: [safe, unsafe]}
  respect_context_window: {type: boolean}
  use_system_prompt: {type: boolean}
  multimodal: {type: boolean}
  reasoning: {type: boolean}
  inject_date: {type: boolean}
  date_format: {type: string}
  max_iter: {type: integer}
  max_rpm: {type: integer}
  max_tokens: {type: integer}
  max_execution_time: {type: integer}
  max_retry_limit: {type: integer}
  max_reasoning_attempts: {type: integer}
  system_template: {type: string}
  prompt_template: {type: string}
  response_template: {type: string}
  settings: {type: object}
additionalProperties: false
# An entry with none of the three holds shared settings, and one from a repository may override a few.
if:
  anyOf: [required: [role], required: [goal], required: [backstory]]
  not: {required: [from_repository]}
then: {required: [role, goal, backstory]}
