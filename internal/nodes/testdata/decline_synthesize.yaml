- name: each call gets an answer
  inputs: {tool_calls: [{tool_call_id: a, name: pay}, {id: b}, {name: no id}], decline_message: Not today.}
  outputs: {messages: [{role: tool, content: Not today., tool_call_id: a}, {role: tool, content: Not today., tool_call_id: b}], synthesized_any: true}
- name: the default words
  inputs: {tool_calls: [{tool_call_id: a}]}
  outputs: {messages: [{role: tool, content: "The user declined this tool call, so it did not run.", tool_call_id: a}]}
- {name: no calls, outputs: {messages: [], synthesized_any: false}}
