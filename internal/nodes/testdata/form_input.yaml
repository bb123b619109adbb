- name: asks
  settings: {message: Details, schema: {type: object, properties: {age: {type: integer}}}, default_values: {age: 30}}
  answers: [{age: 41}]
  question: {kind: form, message: Details, default: {age: 30}, schema: {type: object, properties: {age: {type: integer}}}}
  outputs: {data: {age: 41}}
- {name: offers no defaults, settings: {message: Details, schema: {type: object}}, question: {kind: form, message: Details, schema: {type: object}}, paused: true}
