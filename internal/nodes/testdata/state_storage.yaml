- {name: get, settings: {key: k, default: 9}, inputs: {__data__: {k: false}}, outputs: {value: false, exists: true}, absent: [state_update]}
- {name: get a default, settings: {key: k, default: 9}, outputs: {value: 9, exists: false, key: k, operation: get}}
- {name: set, settings: {operation: set, key: k}, inputs: {value: [1]}, outputs: {value: [1], state_update: {data: {k: [1]}}}}
- {name: count from nothing, settings: {operation: increment, key: k}, outputs: {value: 1, state_update: {data: {k: 1}}}}
- {name: count from a default, settings: {operation: decrement, key: k, default: 10, amount: 3}, outputs: {value: 7}}
- name: a counter keeps every digit
  settings: {operation: increment, key: k}
  inputs: {__data__: {k: 9007199254740992}}
  outputs: {value: 9007199254740993}
- {name: a fractional step, settings: {operation: increment, key: k, amount: 0.5}, inputs: {__data__: {k: 1}}, outputs: {value: 1.5}}
- name: a counter does not wrap round
  settings: {operation: increment, key: k}
  inputs: {__data__: {k: 9223372036854775807}}
  error: {code: invalid_state, message: 64-bit}
- name: text cannot be counted
  settings: {operation: increment, key: k}
  inputs: {__data__: {k: many}}
  error: {code: invalid_state, message: needs a number}
- {name: append to nothing, settings: {operation: append, key: k, value: a}, outputs: {value: [a]}}
- name: a list is appended as one item
  settings: {operation: append, key: k}
  inputs: {value: [2], __data__: {k: [1]}}
  outputs: {state_update: {data: {k: [1, [2]]}}}
- {name: append needs a list, settings: {operation: append, key: k}, inputs: {__data__: {k: 1}}, error: {code: invalid_state, message: needs a list}}
- name: delete
  settings: {operation: delete, key: k}
  inputs: {__data__: {k: 1}}
  outputs: {value: null, exists: true, state_update: {data: {k: null}}}
- {name: a deleted key does not exist, settings: {key: k}, inputs: {__data__: {k: null}}, outputs: {exists: false}}
- {name: needs a key, error: {code: invalid_parameter, message: '"key"'}}
