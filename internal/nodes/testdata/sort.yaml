- name: numbers, then text as in a dictionary, then null
  inputs: {items: [Zoe, null, "10", émile, 9, adam]}
  outputs: {items: [9, "10", adam, émile, Zoe, null]}
- name: several keys, with ties in their order and null last
  settings: {by: [{key: "{{ item.a }}", order: descending}, {key: "{{ item.b }}"}]}
  inputs: {items: [{b: 0}, {a: 1, b: 2}, {a: 1, b: 1, c: 2}, {a: 2}, {a: 1, b: 1, c: 1}]}
  outputs: {items: [{a: 2}, {a: 1, b: 1, c: 2}, {a: 1, b: 1, c: 1}, {a: 1, b: 2}, {b: 0}]}
- {name: every digit counts, inputs: {items: [9007199254740993, 9007199254740992]}, outputs: {items: [9007199254740992, 9007199254740993]}}
- {name: an unknown order, settings: {by: [{key: "{{ item }}", order: desc}]}, error: {code: R6_CONFIG_INVALID, message: '"desc"'}}
- {name: a bare tag, settings: {by: "{{ item.a }}"}, error: {code: R6_CONFIG_INVALID, message: must be a list}}
