- name: each group is summed up
  settings:
    group_by: {city: "{{ item.c }}"}
    summaries:
      - {name: rows, function: count}
      - {name: priced, function: count, of: "{{ item.p }}"}
      - {name: total, function: sum, of: "{{ item.p }}"}
      - {name: mean, function: average, of: "{{ item.p }}"}
      - {name: all, function: list, of: "{{ item.p }}"}
  inputs: {items: [{c: B, p: 0.1}, {c: A}, {c: B, p: "0.2"}]}
  outputs:
    items:
      - {city: B, rows: 2, priced: 2, total: 0.3, mean: 0.15, all: [0.1, "0.2"]}
      - {city: A, rows: 1, priced: 0, total: 0, mean: null, all: [null]}
- name: without a key the list is one group
  settings:
    summaries:
      - {name: min, function: min, of: "{{ item }}"}
      - {name: max, function: max, of: "{{ item }}"}
      - {name: median, function: median, of: "{{ item }}"}
      - {name: kinds, function: count_distinct, of: "{{ item }}"}
      - {name: first, function: first, of: "{{ item }}"}
      - {name: last, function: last, of: "{{ item }}"}
  inputs: {items: [null, 5, 10, 1, 5, 7, ""]}
  outputs: {items: [{min: 1, max: 10, median: 5, kinds: 4, first: 5, last: 7}]}
- {name: even an empty list, settings: {summaries: [{name: n, function: count}]}, outputs: {items: [{n: 0}]}}
- name: without summaries a group lists its items
  settings: {group_by: {k: "{{ item.k }}"}}
  inputs: {items: [{k: 1}, {k: "1"}]}
  outputs: {items: [{k: 1, items: [{k: 1}, {k: "1"}]}]}
- name: a word in a sum is named
  settings: {summaries: [{name: total, function: sum, of: "{{ item }}"}]}
  inputs: {items: [1, n/a]}
  error: {code: not_a_number, message: '"n/a"'}
- {name: a sum of nothing, settings: {summaries: [{name: total, function: sum}]}, error: {code: R6_CONFIG_INVALID, message: '"of"'}}
- name: a field twice
  settings: {group_by: {k: "{{ item }}"}, summaries: [{name: k, function: count}]}
  error: {code: R6_CONFIG_INVALID, message: second time}
