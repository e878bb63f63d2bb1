# expect: nothing
_type: prompt
template: Hi {name}
template_format: f-string
input_variables: [name]
