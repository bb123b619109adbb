- name: whole items, whatever the order of their keys
  inputs: {items: [{a: 1, b: 2}, {b: 2, a: 1}, 9007199254740993, 9007199254740992, "007", 7]}
  outputs: {items: [{a: 1, b: 2}, 9007199254740993, 9007199254740992, "007", 7], duplicates: [{b: 2, a: 1}]}
- name: by a key, which some lack
  settings: {key: "{{ item.mail }}"}
  inputs: {items: [{mail: a, n: 1}, {n: 2}, {mail: a, n: 3}, {n: 4}]}
  outputs: {items: [{mail: a, n: 1}, {n: 2}, {n: 4}]}
- {name: a misspelt key removes nothing, settings: {key: "{{ item.mial }}"}, inputs: {items: [{mail: a}, {mail: b}]}, outputs: {duplicates: []}, warning: the key}
- {name: a key without its tag, settings: {key: mail}, error: {code: R6_CONFIG_INVALID, message: does not read the item}}
