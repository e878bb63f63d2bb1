template: Tell a story about {{$topic}} in {{$lenght}} words. # expect: invalid-prompt-config
template_format: semantic-kernel # expect: nothing
input_variables:
  - name: topic
    is_required: maybe # expect: invalid-prompt-config
  - name: length
execution_settings:
  default:
    temperature: warm # expect: invalid-prompt-config
