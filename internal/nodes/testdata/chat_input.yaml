- {name: outside a session, inputs: {message: Hi}, outputs: {message: Hi, history: [], sessionId: null, messageId: null}}
- name: in a session
  inputs: {message: Hi, history: [{role: user}], sessionId: s1, messageId: 7}
  outputs: {message: Hi, history: [{role: user}], sessionId: s1, messageId: 7}
