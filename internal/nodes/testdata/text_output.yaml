- {name: counts characters, settings: {maxLength: 5}, inputs: {text: größe}, outputs: {text: größe, length: 5}, replies: [größe]}
- name: warns of a cut
  settings: {maxLength: 3}
  inputs: {text: größe}
  outputs: {text: grö, length: 3}
  replies: [grö]
  warning: from 5 characters to 3
- {name: shows a list as JSON, inputs: {text: [1, a]}, outputs: {text: '[1,"a"]'}, replies: ['[1,"a"]']}
