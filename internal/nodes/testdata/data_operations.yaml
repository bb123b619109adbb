- name: filter reads numbers in text
  settings: {key: a.n, condition: greater_than, value: "9"}
  inputs: {data: [{a: {n: 10}}, {a: {n: 2}}, {}]}
  outputs: {result: [{a: {n: 10}}], input_count: 3, output_count: 1}
- name: a key that no row has is pointed out
  settings: {key: nmae, value: x}
  inputs: {data: [{name: x}]}
  outputs: {result: []}
  warning: '"nmae"'
- name: sort descends, by a name with a dot
  settings: {operation: sort, key: a.b, value: desc}
  inputs: {data: [{a.b: 1}, {a.b: 3}]}
  outputs: {result: [{a.b: 3}, {a.b: 1}]}
- name: group
  settings: {operation: group, key: k}
  inputs: {data: [{k: z}, {k: 1}, {k: z}]}
  outputs: {result: {z: [{k: z}, {k: z}], "1": [{k: 1}]}, output_count: 2}
- name: map
  settings: {operation: map, key: k, value: 0}
  inputs: {data: [{k: 1, a: 2}, {}]}
  outputs: {result: [{k: 0, a: 2}, {k: 0}]}
- name: reduce
  settings: {operation: reduce, key: k, value: 10}
  inputs: {data: [{k: 1}, {k: "2.5"}, {}]}
  outputs: {result: 13.5}
- name: unique
  settings: {operation: unique}
  inputs: {data: [1, 2, 1]}
  outputs: {result: [1, 2]}
- name: slice
  settings: {operation: slice, key: "-3", value: 2}
  inputs: {data: [1, 2, 3, 4]}
  outputs: {result: [2, 3]}
- name: slice needs numbers
  settings: {operation: slice, key: name}
  error: {code: invalid_parameter, message: no whole number}
- name: merge lists
  settings: {operation: merge}
  inputs: {data: [[1], 2, [3, [4]]]}
  outputs: {result: [1, 2, 3, [4]]}
- name: merge objects
  settings: {operation: merge}
  inputs: {data: [{a: 1}, {b: 2}]}
  outputs: {result: {a: 1, b: 2}}
