- {name: copies, settings: {value: {a: 1}, count: 2}, outputs: {items: [{a: 1}, {a: 1}]}}
- {name: none, settings: {count: 0}, outputs: {items: []}}
- {name: too many, settings: {count: 9000000000000}, error: {code: too_large, message: "1000000"}}
- name: too much
  settings: {count: 1000000, value: [1, 2, 3, 4, 5, 6, 7, 8, 9]}
  error: {code: too_large, message: 64 MiB}
