- name: asks
  settings: {message: "Name?", default_value: Ada, placeholder: Your name, multiline: true, min_length: 1, max_length: 9}
  answers: [Jörg]
  question: {kind: text, message: "Name?", default: Ada, min: 1, max: 9, placeholder: Your name, multiline: true}
  outputs: {text: Jörg, length: 4}
- {name: limits that nothing meets, settings: {message: Name, min_length: 5, max_length: 2}, error: {code: invalid_parameter, message: minimum of 5}}
