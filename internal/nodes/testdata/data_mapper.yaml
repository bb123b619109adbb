- name: each output has its own expression
  covers: [DYN-1, LANG-1]
  settings: {dynamicInputs: [{name: n}], dynamicOutputs: [{name: next, value: n + 1}, {name: both, value: "[n, n > 1]"}, {name: five, value: 5}]}
  inputs: {n: 9007199254740992}
  outputs: {next: 9007199254740993, both: [9007199254740992, true], five: 5}
- name: an unfed input is null
  covers: [DYN-4]
  settings: {dynamicInputs: [{name: a}, {name: b}], dynamicOutputs: [{name: out, value: "[a, b]"}]}
  inputs: {a: 1}
  outputs: {out: [1, null]}
- name: a parameter beats an input of the same name
  covers: [DYN-5]
  settings: {dynamicInputs: [{name: engine}], dynamicOutputs: [{name: out, value: engine}]}
  inputs: {engine: property_path}
  outputs: {out: null}
- name: an empty expression is null, even to a path engine
  covers: [LANG-3, R11]
  settings: {engine: property_path, dynamicInputs: [{name: a}], dynamicOutputs: [{name: none, value: ""}, {name: inner, value: a.b}]}
  inputs: {a: {b: 2}}
  outputs: {none: null, inner: 2}
- name: an error names its output, and none is given
  covers: [LANG-21, LANG-29]
  settings: {dynamicOutputs: [{name: good, value: "1"}, {name: bad, value: 1 / 0}]}
  absent: [good]
  error: {code: expression_failed, message: "Expression error in dynamic output 'bad': "}
- name: an unknown variable is saved, and fails
  covers: [LANG-10]
  settings: {dynamicInputs: [{name: total}], dynamicOutputs: [{name: out, value: totl}]}
  error: {code: expression_failed, message: 'Did you mean "total"?'}
- name: a syntax error is refused
  covers: [R11]
  settings: {dynamicOutputs: [{name: out, value: 1 +}]}
  error: {code: R11_EXPRESSION_INVALID, message: '"1 +" in the output "out" of "dynamicOutputs" is not valid (engine expression_language)'}
- name: each output is checked, by the node's own engine
  covers: [R11]
  settings: {engine: property_path, dynamicOutputs: [{name: good, value: a.b}, {name: bad, value: "a["}]}
  error: {code: R11_EXPRESSION_INVALID, message: '"a[" in the output "bad" of "dynamicOutputs" is not valid (engine property_path)'}
- name: an unknown engine is the setting's fault
  covers: [LANG-2, R11]
  settings: {engine: lua, dynamicOutputs: [{name: out, value: 1 +}]}
  error: {code: R6_CONFIG_INVALID, message: '"engine"'}
- name: an unknown engine on a wire is refused
  covers: [LANG-2]
  inputs: {engine: lua}
  error: {code: invalid_parameter, message: must be one of}
