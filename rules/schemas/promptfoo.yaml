# After UnifiedConfigSchema in promptfoo 0.121. Nothing is required at the top, since the command
# line and other config files may supply it.
type: object
properties:
  description: {type: string}
  tags: {type: object}
  providers: {$ref: "#/$defs/providers"}
  targets: {$ref: "#/$defs/providers"}
  prompts:
    type: [string, array, object]
    items: {type: [string, object]}
  tests:
    type: [string, array, object]
    items: {$ref: "#/$defs/test"}
  defaultTest: {$ref: "#/$defs/test"}
  scenarios: {type: [array, string]}
  outputPath: {type: [string, array]}
  sharing: {type: [boolean, object]}
  nunjucksFilters: {type: object}
  env: {type: object}
  derivedMetrics: {type: array}
  extensions: {type: array}
  metadata: {type: object}
  redteam: {type: object}
  tracing: {type: object}
  writeLatestResults: {type: boolean}
  commandLineOptions: {type: object}
  evaluateOptions:
    type: object
    properties:
      cache: {type: boolean}
      delay: {type: number}
      maxConcurrency: {type: number}
      repeat: {type: number}
      showProgressBar: {type: boolean}
      timeoutMs: {type: number}
      maxEvalTimeMs: {type: number}
    additionalProperties: false
additionalProperties: false
$defs:
  providers:
    type: [string, array]
    items:
      type: [string, object]
      properties:
        id: {type: string}
        label: true
        config: {$ref: "common.yaml#/$defs/providerSettings"}
        prompts: {$ref: "common.yaml#/$defs/strings"}
        transform: {type: string}
        delay: {type: number}
      additionalProperties: false
  test:
    type: [string, object]
    properties:
      description: {type: string}
      vars: {type: [object, string, array]}
      provider: {type: [string, object]}
      providers: true
      assert: {$ref: "#/$defs/assertions"}
      options: {type: object}
      threshold: {type: number}
      metadata: {type: object}
    additionalProperties: false
  assertions:
    type: array
    items:
      type: object
      required: [type]
      properties:
        type: {$ref: "#/$defs/assertionType"}
        value: true
        threshold: {type: number}
        weight: {type: number}
        metric: {type: string}
        provider: true
        rubricPrompt: true
        transform: {type: string}
        config: {type: object}
        assert: {$ref: "#/$defs/assertions"}
      additionalProperties: false
  # Each release adds some, so only a slip for one of these is reported.
  assertionType:
    type: string
    x-open: true
    enum: [equals, contains, icontains, regex, starts-with, llm-rubric, javascript, python, similar, factuality,
      contains-all, contains-any, icontains-all, icontains-any, contains-json, is-json, is-refusal, latency,
      levenshtein, perplexity, moderation, classifier, answer-relevance, context-faithfulness, context-recall,
      context-relevance, model-graded-closedqa, select-best, assert-set, not-equals, not-contains, not-icontains,
      not-contains-any, not-icontains-any, not-contains-all, not-icontains-all, not-regex]
