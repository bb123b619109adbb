- name: left items stay, and no value is overwritten
  settings: &keys {left_key: "{{ item.user }}", right_key: "{{ item.id }}"}
  inputs: &lists {left: [{id: 1, user: "7"}, {id: 7, user: 7}, {id: 3}], right: [{id: 7, name: Ada}, {name: Bo}]}
  outputs:
    items: [{id: 1, user: "7", right_id: 7, name: Ada}, {id: 7, user: 7, right_id: 7, name: Ada}, {id: 3}]
    unmatched_left: [{id: 3}]
    unmatched_right: [{name: Bo}]
- name: only the matches, each of them
  settings: {left_key: ["{{ item.a }}", "{{ item.b }}"], right_key: ["{{ item.a }}", "{{ item.b }}"], keep: matches}
  inputs: {left: [{a: 1, b: 2}, {a: 12, b: ""}], right: [{a: 1, b: 2, c: 1}, {a: 1, b: 2, c: 2}]}
  outputs: {items: [{a: 1, b: 2, c: 1}, {a: 1, b: 2, c: 2}]}
- name: or everything
  settings: {<<: *keys, keep: all}
  inputs: {left: [{user: 1}], right: [{id: 2}]}
  outputs: {items: [{user: 1}, {id: 2}]}
- {name: only objects, settings: *keys, inputs: {left: [1]}, error: {code: invalid_parameter, message: index 0}}
- {name: no key, inputs: *lists, error: {code: R6_CONFIG_INVALID, message: left_key}}
