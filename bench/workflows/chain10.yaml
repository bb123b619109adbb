# Ten steps in a row. Each adds 1.
inputs: {n: s1.n}
nodes:
  s1: &add {type: data_mapper, inputs: [n], outputs: {sum: n + 1}}
  s2: *add
  s3: *add
  s4: *add
  s5: *add
  s6: *add
  s7: *add
  s8: *add
  s9: *add
  s10: *add
edges:
  - s1.sum -> s2.n
  - s2.sum -> s3.n
  - s3.sum -> s4.n
  - s4.sum -> s5.n
  - s5.sum -> s6.n
  - s6.sum -> s7.n
  - s7.sum -> s8.n
  - s8.sum -> s9.n
  - s9.sum -> s10.n
outputs: {n: s10.sum}
