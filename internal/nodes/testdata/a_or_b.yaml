- {name: all the weight on a, settings: {weight_b: 0}, outputs: {active_branches: [A]}}
- name: a value matches in any case
  covers: [BR-4]
  settings: {weight_a: 0, branches: [{name: Old, value: A}, {name: New, value: B}]}
  outputs: {active_branches: [New]}
- {name: no weight at all, settings: {weight_a: 0, weight_b: 0}, error: {code: invalid_parameter, message: Both weights}}
