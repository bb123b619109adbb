- name: lists and single messages in the order of the ports, with no placeholder
  covers: [MEM-4]
  settings: {dynamicInputs: [{name: z}, {name: gap}, {name: nothing}, {name: blank}, {name: a}]}
  inputs: {a: [{role: user, content: b}, {role: assistant, content: c}], nothing: null, blank: {}, z: {role: system, content: a}}
  outputs: {messages: [{role: system, content: a}, {role: user, content: b}, {role: assistant, content: c}]}
- name: an empty list adds nothing, and a repeat is kept
  covers: [MEM-4]
  settings: {dynamicInputs: [{name: a}, {name: b}, {name: c}]}
  inputs: {a: {role: user, content: a, metadata: {k: 1}}, b: [], c: [{role: user, content: a, metadata: {k: 1}}]}
  outputs: {messages: [{role: user, content: a, metadata: {k: 1}}, {role: user, content: a, metadata: {k: 1}}]}
- {name: no ports give an empty list, covers: [MEM-4], outputs: {messages: []}}
- name: a text is no message
  settings: {dynamicInputs: [{name: a}]}
  inputs: {a: Hi}
  error: {code: invalid_parameter, message: Put a message_from_text node before it}
