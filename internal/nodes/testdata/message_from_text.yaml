- name: one message, given twice
  covers: [MEM-16]
  inputs: {text: Hi}
  outputs: {messages: [{role: user, content: Hi}], message: {role: user, content: Hi}}
- name: any other value is JSON
  covers: [MEM-16]
  inputs: {text: {a: [1]}, role: system}
  outputs: {message: {role: system, content: '{"a":[1]}'}}
- name: an unknown role is the user's, and only a tool's message has an id
  covers: [MEM-16]
  inputs: {text: 0, role: robot, tool_call_id: a}
  outputs: {message: {role: user, content: "0"}}
  warning: There is no role "robot"
- name: a tool's id is trimmed
  covers: [MEM-16]
  inputs: {text: done, role: tool, tool_call_id: " a "}
  outputs: {message: {role: tool, content: done, tool_call_id: a}}
- name: and left out if it is blank
  covers: [MEM-16]
  inputs: {text: done, role: tool, tool_call_id: " "}
  outputs: {message: {role: tool, content: done}}
- name: an assistant's has none
  covers: [MEM-16]
  inputs: {text: 1.5, role: assistant, tool_call_id: a}
  outputs: {messages: [{role: assistant, content: "1.5"}], message: {role: assistant, content: "1.5"}}
- {name: nor has the system's, covers: [MEM-16], inputs: {text: [a], role: system, tool_call_id: a}, outputs: {message: {role: system, content: '["a"]'}}}
- {name: a user's empty text says nothing, covers: [MEM-16], inputs: {text: ""}, outputs: {messages: [], message: {}}}
- name: an empty text says nothing
  covers: [MEM-16]
  inputs: {role: tool, tool_call_id: a}
  outputs: {messages: [], message: {}}
