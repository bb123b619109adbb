- name: replies
  inputs: {message: Grüß dich}
  outputs: {message: Grüß dich, format: text, timestamp: null, metadata: {length: 9}}
  replies: [Grüß dich]
- {name: replies with a number, inputs: {message: 5}, outputs: {message: "5"}, replies: ["5"]}
- {name: gives the time, settings: {showTimestamp: true}, inputs: {message: Hi}, types: {timestamp: integer}, replies: [Hi]}
