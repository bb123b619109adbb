- name: ignores case
  covers: [LANG-28]
  settings: {operator: equals, matchText: GRÖSSE}
  inputs: {data: grösse}
  outputs: {active_branches: ["True"]}
- name: can heed case
  covers: [LANG-28]
  settings: {operator: equals, matchText: Hi, caseSensitive: true}
  inputs: {data: hi}
  outputs: {active_branches: ["False"]}
- name: null is empty
  covers: [LANG-28]
  settings: {operator: not_equals, matchText: ""}
  inputs: {data: null}
  outputs: {active_branches: ["False"]}
- name: a number is not empty
  covers: [LANG-28]
  settings: {operator: not_equals, matchText: ""}
  inputs: {data: 53.55}
  outputs: {active_branches: ["True"]}
- name: a whole number has no fraction
  settings: {operator: equals, matchText: "10"}
  inputs: {data: 10.0}
  outputs: {active_branches: ["True"]}
- name: a boolean is its word
  settings: {operator: equals, matchText: "true"}
  inputs: {data: true}
  outputs: {active_branches: ["True"]}
- name: contains
  covers: [LANG-28]
  settings: {operator: contains, matchText: ELL}
  inputs: {data: hello}
  outputs: {active_branches: ["True"]}
- name: does not contain
  covers: [LANG-28]
  settings: {operator: contains, matchText: x}
  inputs: {data: hello}
  outputs: {active_branches: ["False"]}
- name: contains minds case when asked to
  covers: [LANG-28]
  settings: {operator: contains, matchText: ELL, caseSensitive: true}
  inputs: {data: hello}
  outputs: {active_branches: ["False"]}
- name: starts with
  covers: [LANG-28]
  settings: {operator: starts_with, matchText: he}
  inputs: {data: hello}
  outputs: {active_branches: ["True"]}
- name: does not start with
  covers: [LANG-28]
  settings: {operator: starts_with, matchText: lo}
  inputs: {data: hello}
  outputs: {active_branches: ["False"]}
- name: ends with
  covers: [LANG-28]
  settings: {operator: ends_with, matchText: lo}
  inputs: {data: hello}
  outputs: {active_branches: ["True"]}
- name: does not end with
  covers: [LANG-28]
  settings: {operator: ends_with, matchText: he}
  inputs: {data: hello}
  outputs: {active_branches: ["False"]}
- name: an unknown operator is refused
  covers: [LANG-28]
  settings: {operator: greater_than}
  error: {code: R6_CONFIG_INVALID, message: '"operator"'}
- name: on a wire too
  covers: [LANG-28]
  inputs: {data: a, operator: greater_than}
  error: {code: invalid_parameter, message: must be one of}
- name: a pattern keeps its capitals
  covers: [LANG-28]
  settings: {operator: regex, matchText: '^\D+X$'}
  inputs: {data: abx}
  outputs: {active_branches: ["True"]}
- name: a pattern can heed case
  covers: [LANG-28]
  settings: {operator: regex, matchText: '^[A-Z]+$', caseSensitive: true}
  inputs: {data: abc}
  outputs: {active_branches: ["False"]}
- name: a delimited pattern has flags
  settings: {operator: regex, matchText: '/^ABC$/i', caseSensitive: true}
  inputs: {data: abc}
  outputs: {active_branches: ["True"]}
- name: brackets are no delimiters
  settings: {operator: regex, matchText: '[abc]'}
  inputs: {data: b}
  outputs: {active_branches: ["True"]}
- name: a path is a bare pattern
  settings: {operator: regex, matchText: '/api/users'}
  inputs: {data: /v1/api/users}
  outputs: {active_branches: ["True"]}
- name: a broken pattern fails the node
  covers: [LANG-28]
  settings: {operator: regex, matchText: '(a'}
  inputs: {data: a}
  error: {code: invalid_pattern, message: (a}
