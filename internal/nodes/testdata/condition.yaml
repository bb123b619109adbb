- name: the first true branch wins
  settings: &issue
    dynamicInputs: [{name: labels}, {name: comments}]
    branches: [{name: Hot, value: "'bug' in (labels ?? []) and comments > 3"}, {name: Busy, value: comments > 3}]
  inputs: {labels: [bug], comments: 4}
  outputs: {active_branches: [Hot]}
- {name: then the next, covers: [DYN-4], settings: *issue, inputs: {comments: 4}, outputs: {active_branches: [Busy]}}
- {name: then else, settings: *issue, inputs: {labels: [bug], comments: 3}, outputs: {active_branches: [else]}}
- {name: an error is not false, settings: {branches: [{name: A, value: 1 / 0}]}, error: {code: expression_failed, message: "branch 'A'"}}
- {name: a syntax error, settings: {branches: [{name: A, value: 1 >}]}, error: {code: R11_EXPRESSION_INVALID, message: '"A"'}}
- {name: no expression, settings: {branches: [{name: A}]}, error: {code: R6_CONFIG_INVALID, message: branch 1}}
- {name: else has none, settings: {branches: [{name: Else, value: "true"}]}, error: {code: R6_CONFIG_INVALID, message: no expression}}
