- name: rows are flattened, and the system's go first
  covers: [MEM-5]
  inputs:
    messages:
      - {role: user, content: [{type: text}], timestamp: 1}
      - {role: system, content: one}
      - just text
      - {content: no role}
      - {role: assistant, content: "", metadata: {tool_calls: [{id: a, function: {name: add, arguments: '{"x": 1}'}}]}}
      - {role: system, content: two}
      - {role: tool, content: "2", metadata: {tool_call_id: a}}
  outputs:
    dropped: 2
    messages:
      - {role: system, content: one}
      - {role: system, content: two}
      - {role: user, content: '[{"type":"text"}]'}
      - {role: assistant, content: "", tool_calls: [{tool_call_id: a, name: add, args: {x: 1}}]}
      - {role: tool, content: "2", tool_call_id: a}
- name: each call is declared once and answered once
  covers: [MEM-5]
  inputs:
    messages:
      - {role: tool, content: early, tool_call_id: a}
      - {role: assistant, content: "", tool_calls: [{tool_call_id: a, name: f}, {tool_call_id: b, name: f}]}
      - {role: tool, content: first, tool_call_id: b}
      - {role: tool, content: second, tool_call_id: b}
      - {role: tool, content: orphan, tool_call_id: z}
      - {role: assistant, content: again, tool_calls: [{tool_call_id: b, name: f}]}
  outputs:
    dropped: 3
    messages:
      - {role: assistant, content: "", tool_calls: [{tool_call_id: a, name: f, args: {}}, {tool_call_id: b, name: f, args: {}}]}
      - {role: tool, content: Tool call was interrupted; no result., tool_call_id: a}
      - {role: tool, content: first, tool_call_id: b}
      - {role: assistant, content: again}
- name: no result leads once the system's rows have moved, and a number is text
  covers: [MEM-5]
  inputs:
    messages:
      - {role: system, content: 7}
      - {role: tool, content: early, tool_call_id: a}
      - {role: tool, content: early, tool_call_id: b}
      - {role: assistant, content: "", tool_calls: [{id: b, name: f}]}
      - {role: user, content: Well?}
  outputs:
    dropped: 2
    messages:
      - {role: system, content: "7"}
      - {role: assistant, content: "", tool_calls: [{tool_call_id: b, name: f, args: {}}]}
      - {role: tool, content: Tool call was interrupted; no result., tool_call_id: b}
      - {role: user, content: Well?}
- name: a result joins its call, and a later turn keeps only its new calls
  covers: [MEM-5]
  inputs:
    messages:
      - {role: assistant, content: "", tool_calls: [{id: a, name: f}]}
      - {role: user, content: Well?}
      - {role: tool, content: late, tool_call_id: a}
      - {role: assistant, content: "", tool_calls: [{id: a, name: f}]}
      - {role: assistant, content: "", tool_calls: [{id: a, name: f}, {id: b, name: f}]}
      - {role: tool, content: new, tool_call_id: b}
  outputs:
    dropped: 1
    messages:
      - {role: assistant, content: "", tool_calls: [{tool_call_id: a, name: f, args: {}}]}
      - {role: tool, content: late, tool_call_id: a}
      - {role: user, content: Well?}
      - {role: assistant, content: "", tool_calls: [{tool_call_id: b, name: f, args: {}}]}
      - {role: tool, content: new, tool_call_id: b}
- {name: nothing, outputs: {messages: [], dropped: 0}}
