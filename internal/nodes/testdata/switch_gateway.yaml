- name: the first identical value wins, unevaluated
  covers: [LANG-27]
  settings: {branches: [{name: Two, value: 2}, {name: Sum, value: 1 + 1}, {name: Again, value: 1 + 1}]}
  inputs: {expression: 1 + 1}
  outputs: {active_branches: [Sum]}
- name: another type does not match, and is pointed out
  covers: [LANG-27]
  settings: {branches: [{name: One, value: "1"}, {name: Rest, value: default}]}
  inputs: {expression: 1}
  outputs: {active_branches: [Rest]}
  warning: '"One" was not taken'
- name: another case does not match
  covers: [LANG-27]
  settings: {branches: [{name: Red, value: red}, {name: Other, value: x}], default_branch: Other}
  inputs: {expression: RED}
  outputs: {active_branches: [Other]}
- name: a name is no value, and a match beats the default
  covers: [LANG-27]
  settings: {branches: [{name: red, value: x}, {name: Warm, value: red}], default_branch: red}
  inputs: {expression: red}
  outputs: {active_branches: [Warm]}
  absent: [input_value]
- name: false is neither zero nor empty
  covers: [LANG-27]
  settings: {branches: [{name: Zero, value: 0}, {name: Empty, value: ""}, {name: Off, value: false}]}
  inputs: {expression: false}
  outputs: {active_branches: ["Off"]}
- name: a branch may be called 0
  covers: [LANG-27]
  settings: {branches: [{name: "0", value: 0}]}
  inputs: {expression: 0}
  outputs: {active_branches: ["0"]}
- name: no match and no default fails
  covers: [LANG-27, BR-4]
  settings: {branches: [{name: Red, value: red}]}
  inputs: {expression: blue}
  error: {code: no_matching_branch, message: '"blue"'}
