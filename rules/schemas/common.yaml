# What the formats share. docs/schemas.md says how these schemas are applied: `additionalProperties: false`
# reports only a key that is plainly a slip for a listed one.
$defs:
  strings: {type: array, items: {type: string}}
  count: {type: integer, minimum: 1}
  temperature: {type: number, minimum: 0, maximum: 2}
  share: {type: number, minimum: 0, maximum: 1}
  penalty: {type: number, minimum: -2, maximum: 2}
  stop: {type: [string, array], items: {type: string}}
  # The ranges that the common model APIs accept, under both spellings of each name.
  sampling:
    type: object
    properties:
      temperature: {$ref: "#/$defs/temperature"}
      top_p: {$ref: "#/$defs/share"}
      topP: {$ref: "#/$defs/share"}
      top_k: {type: integer, minimum: -1}
      topK: {type: integer, minimum: -1}
      max_tokens: {$ref: "#/$defs/count"}
      maxTokens: {$ref: "#/$defs/count"}
      max_output_tokens: {$ref: "#/$defs/count"}
      maxOutputTokens: {$ref: "#/$defs/count"}
      max_completion_tokens: {$ref: "#/$defs/count"}
      maxCompletionTokens: {$ref: "#/$defs/count"}
      frequency_penalty: {$ref: "#/$defs/penalty"}
      frequencyPenalty: {$ref: "#/$defs/penalty"}
      presence_penalty: {$ref: "#/$defs/penalty"}
      presencePenalty: {$ref: "#/$defs/penalty"}
      stop: {$ref: "#/$defs/stop"}
      stop_sequences: {$ref: "#/$defs/stop"}
      stopSequences: {$ref: "#/$defs/stop"}
      seed: {type: integer}
    additionalProperties: false
  # A local model takes any temperature, and -1 for "no limit".
  providerSettings:
    type: object
    properties:
      temperature: {type: number, minimum: 0}
      top_p: {$ref: "#/$defs/share"}
      topP: {$ref: "#/$defs/share"}
      max_tokens: {type: integer}
      maxOutputTokens: {type: integer}
    additionalProperties: false
  evaluators:
    type: array
    items:
      type: object
      properties:
        name: {type: string}
        uses: {type: string}
        string:
          type: object
          properties: {startsWith: true, endsWith: true, contains: true, equals: true}
          additionalProperties: false
        llm:
          type: object
          properties:
            modelId: {type: string}
            prompt: {type: string}
            systemPrompt: {type: string}
            choices:
              type: array
              items:
                type: object
                properties: {choice: true, score: {type: number}}
                additionalProperties: false
          additionalProperties: false
      additionalProperties: false
