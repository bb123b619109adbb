- {name: takes true, inputs: {value: true}, outputs: {active_branches: ["True"]}}
- {name: takes false when given nothing, outputs: {active_branches: ["False"]}}
- name: text denotes a boolean, and a nameless branch is none
  covers: [BR-4]
  settings: {branches: [{name: "", value: true}, {name: Word, value: "yes"}, {name: Go, value: "TRUE"}]}
  inputs: {value: true}
  outputs: {active_branches: [Go]}
- name: 0 denotes false, and null does not
  covers: [BR-4]
  settings: {branches: [{name: Nothing, value: null}, {name: Empty, value: ""}, {name: Halt, value: 0}]}
  inputs: {value: false}
  outputs: {active_branches: [Halt]}
- {name: 1 denotes true, covers: [BR-4], settings: {branches: [{name: Two, value: 2}, {name: Go, value: 1}]}, inputs: {value: true}, outputs: {active_branches: [Go]}}
- {name: so does its text, covers: [BR-4], settings: {branches: [{name: Go, value: "1"}]}, inputs: {value: true}, outputs: {active_branches: [Go]}}
- {name: the text 0 denotes false, covers: [BR-4], settings: {branches: [{name: Halt, value: "0"}]}, inputs: {value: false}, outputs: {active_branches: [Halt]}}
- name: a value comes before a name
  covers: [BR-4]
  settings: {branches: [{name: "False", value: "no"}, {name: Halt, value: "fALSE"}]}
  inputs: {value: false}
  outputs: {active_branches: [Halt]}
- name: a branch's name stands in for its value, before the default
  covers: [BR-4]
  settings: {branches: [{name: Default}, {name: "False"}, {name: "True"}]}
  inputs: {value: true}
  outputs: {active_branches: ["True"]}
- name: a default branch takes the rest
  covers: [BR-4]
  settings: {branches: [{name: Go, value: true}, {name: Default}]}
  inputs: {value: false}
  outputs: {active_branches: [Default]}
- name: an outcome with no branch fails
  covers: [BR-4]
  settings: {branches: [{name: Go, value: "yes"}]}
  inputs: {value: true}
  error: {code: no_matching_branch, message: the value true}
