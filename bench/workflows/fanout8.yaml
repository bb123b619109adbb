# Eight POSTs of 100 ms at once, and the sum of their answers.
confirm: false
inputs: {n: split.n}
nodes:
  split:
    type: data_mapper
    inputs: [n]
    outputs:
      b0: '{n: n + 0}'
      b1: '{n: n + 1}'
      b2: '{n: n + 2}'
      b3: '{n: n + 3}'
      b4: '{n: n + 4}'
      b5: '{n: n + 5}'
      b6: '{n: n + 6}'
      b7: '{n: n + 7}'
  c0: &post {type: http_request, config: {method: POST, url: '${{ vars.STUB }}/?ms=100'}}
  c1: *post
  c2: *post
  c3: *post
  c4: *post
  c5: *post
  c6: *post
  c7: *post
  sum:
    type: data_mapper
    inputs: [a0, a1, a2, a3, a4, a5, a6, a7]
    outputs: {n: a0.n + a1.n + a2.n + a3.n + a4.n + a5.n + a6.n + a7.n}
edges:
  - split.b0 -> c0.body
  - c0.json -> sum.a0
  - split.b1 -> c1.body
  - c1.json -> sum.a1
  - split.b2 -> c2.body
  - c2.json -> sum.a2
  - split.b3 -> c3.body
  - c3.json -> sum.a3
  - split.b4 -> c4.body
  - c4.json -> sum.a4
  - split.b5 -> c5.body
  - c5.json -> sum.a5
  - split.b6 -> c6.body
  - c6.json -> sum.a6
  - split.b7 -> c7.body
  - c7.json -> sum.a7
outputs: {n: sum.n}
