- name: every condition must hold
  settings: {conditions: [{left: "{{ item.n }}", operator: greater_than, right: 9}, {left: "{{ item.tags }}", operator: contains, right: a}]}
  inputs: {items: [{n: "10", tags: [a]}, {n: 10, tags: [ab]}, {tags: [a]}]}
  outputs: {items: [{n: "10", tags: [a]}], rejected: [{n: 10, tags: [ab]}, {tags: [a]}], count: 1}
- name: or any one
  settings: {match: any, conditions: [{left: "{{ item }}", operator: is_empty}, {left: "{{ item }}", operator: in, right: [1, "7"]}]}
  inputs: {items: [0, " ", 1.0, "007", null]}
  outputs: {items: [" ", 1.0, null]}
- name: one field against another, and dates as text
  settings: {conditions: [{left: "{{ item.due }}", operator: less_than, right: "{{ item.paid }}"}]}
  inputs: {items: [{due: 2024-01-09, paid: 2024-01-10}, {due: "", paid: 2024-01-10}]}
  outputs: {count: 1}
- name: an expression reads the item and the inputs
  settings: {expression: item * 2 > least and index < 2, dynamicInputs: [{name: least}]}
  inputs: {items: [1, 2, 3], least: 2}
  outputs: {items: [2]}
- name: an item's text is never a tag
  settings: {conditions: [{left: "{{ item.a }}", right: x}]}
  inputs: {items: [{a: "{{ item.b }}", b: x}]}
  outputs: {items: []}
- name: a misspelt field is pointed out
  settings: {conditions: [{left: "{{ item.nmae }}", right: x}]}
  inputs: {items: [{name: x}]}
  warning: condition 1
- name: a misspelt operator is refused
  settings: {conditions: [{left: "{{ item }}", operator: equal}]}
  error: {code: R6_CONFIG_INVALID, message: '"equal"'}
- name: so is a misspelt key
  settings: {conditions: [{left: "{{ item }}", rigth: 1}]}
  error: {code: R6_CONFIG_INVALID, message: '"rigth"'}
- name: and a field without its tag
  settings: {conditions: [{left: status, right: open}]}
  error: {code: R6_CONFIG_INVALID, message: does not read the item}
