template_format: handlebars
# expect: prompt
template: |
  <message role="system">You tell bedtime stories in a calm voice.</message>
  <message role="user">{{topic}}</message>
