- name: messages append, data and metadata merge, and the rest is replaced
  covers: [SG-1, SG-2, SG-3, CFG-8]
  workflow:
    nodes:
      one: {type: peek, config: {update: {messages: [a], data: {x: 1, y: 1}, metadata: {m: 1}, mood: low, kept: true}}}
      two: {type: peek, config: {update: {messages: [b], data: {y: 2}, metadata: {n: 2}, mood: high}}}
      three: {type: peek}
  trace: >
    one={"messages":[],"data":{},"metadata":{}}
    two={"messages":["a"],"data":{"x":1,"y":1},"metadata":{"m":1},"mood":"low","kept":true}
    three={"messages":["a","b"],"data":{"x":1,"y":2},"metadata":{"m":1,"n":2},"mood":"high","kept":true}
  results:
    three:
      out: {messages: [a, b], data: {x: 1, y: 2}, metadata: {m: 1, n: 2}, mood: high, kept: true}
      parts: [{x: 1, y: 2}, [a, b]]

- name: a merge is one level deep, another object is replaced whole, and a message may repeat
  covers: [SG-1, SG-3]
  workflow:
    nodes:
      one: {type: peek, config: {update: {messages: [a], data: {o: {x: 1}}, plan: {x: 1}, steps: [1]}}}
      two: {type: peek, config: {update: {messages: [a], data: {o: {y: 2}}, plan: {y: 2}, steps: [2]}}}
      three: {type: peek, config: {update: {mood: calm}}}
      four: {type: peek}
    outputs: {before: two.out, after: four.out}
  trace: any
  outputs:
    before: {messages: [a], data: {o: {x: 1}}, metadata: {}, plan: {x: 1}, steps: [1]}
    after: {messages: [a, a], data: {o: {y: 2}}, metadata: {}, plan: {y: 2}, steps: [2], mood: calm}

- name: nodes that share state keep their order, however slow an earlier one's input is
  workflow:
    nodes:
      slow: {type: wait, config: {ms: 100, value: first}}
      fast: {type: step, config: {value: second}}
      one: &log {type: state_storage, config: {operation: append, key: log}}
      two: *log
    edges: [slow.out -> one.value, fast.out -> two.value]
  trace: fast=second slow=first one=["first"] two=["first","second"]

- name: a state job goes out of turn when only a question holds it up
  racy: true
  workflow:
    nodes: {ask: {type: text_input_interrupt, config: {message: Name?}}, fast: {type: step, config: {value: second}}, one: *log, two: *log}
    edges: [ask.text -> one.value, fast.out -> two.value]
  answers: [first]
  trace: fast=second two=["second"] ask one=["second","first"]

- name: a state that counts past max_iterations ends the run for good
  covers: [SG-14, ORC-10]
  workflow:
    max_iterations: 5
    nodes: {at: {type: peek, config: {update: {iterationCount: 5}}}, past: {type: peek, config: {update: {iterationCount: 6}}}, after: {type: step}}
    edges: [past.trigger -> after.trigger]
  trace: any
  status: max_iterations_exceeded
  error: 'past: The state counts 6 iterations, and the limit is 5.'
  skipped: {after: run_ended}
