- name: a node that declares loop_back reads what came back
  covers: [SG-5]
  workflow:
    nodes: {head: {type: returned}, again: {type: route, config: {yes_on: [null]}}, tail: {type: step, config: {value: back}}}
    edges: [head.out -> again.in, again.yes -> tail.trigger, tail.out -> head.loop_back]
  trace: head= again= tail=back head=back again=back

- name: any other node ignores what came back, and a gateway's trigger comes back on every branch
  covers: [SG-5, SG-10]
  workflow:
    max_rounds: 2
    nodes: {head: {type: step, config: {in: own}}, tail: {type: route, config: {in: back}}}
    edges: [head.trigger -> tail.trigger, tail.trigger -> head.loop_back]
  trace: head=own tail=back head=own tail=back
  warnings: [limit of 2 rounds]

- name: two tails are one loop with one count, and its results are numbered
  covers: [SG-5, SG-6, SG-8, SG-16]
  workflow:
    max_rounds: 3
    nodes: {head: {type: step, config: {in: own}}, one: {type: step, config: {value: 1}}, two: {type: state_storage, config: {operation: increment, key: n}}, n: {type: step}}
    edges: [head.trigger -> one.trigger, head.trigger -> two.trigger, two.value -> n.in, one.out -> head.loop_back, n.out -> head.loop_back]
  trace: head=own one=1 two=1 n=1 head=own one=1 two=2 n=2 head=own one=1 two=3 n=3
  results: {n: {out: 1}, "n:1": {out: 2}, "n:2": {out: 3}, "n:3": null}
  warnings: [limit of 3 rounds]

- name: a ForEach runs its body for each item, and then what follows
  covers: [SG-4, SG-5, SG-8, EDGE-4, ORC-9, SG-2, SG-7, MAN-17]
  workflow:
    nodes: {each: {type: foreach, config: {items: [a, b]}}, body: {type: wait, config: {ms: 5}}, after: {type: step}, done: {type: step}}
    edges: [each.current_item -> body.in, body.out -> each.loop_back, each.collected_results -> after.in, each.done -> done.trigger]
    outputs: {last: body.out, all: each.collected_results}
  trace: each=a body=a each=b body=b each=["a","b"] after=["a","b"] done=
  results: {body: {out: a}, "body:1": {out: b}}
  outputs: {last: b, all: [a, b]}

- name: an empty list finishes in its first round
  covers: [SG-4]
  workflow:
    nodes: {each: {type: foreach, config: {items: []}}, body: {type: step}, after: {type: step}}
    edges: [each.current_item -> body.in, body.out -> each.loop_back, each.collected_results -> after.in]
  trace: each=[] after=[]
  skipped: {body: had no item}

- name: nested loops keep shape and order
  covers: [SG-18, H2, SG-4, SG-17, SG-19]
  workflow:
    nodes:
      outer: {type: foreach, config: {items: [[1, 2], [], [3, 4, 5]]}}
      inner: {type: foreach}
      body: {type: wait, config: {ms: 1}}
    edges:
      - outer.current_item -> inner.items
      - inner.current_item -> body.in
      - body.out -> inner.loop_back
      - inner.collected_results -> outer.loop_back
    outputs: {all: outer.collected_results}
  trace: >
    outer=[1,2] inner=1 body=1 inner=2 body=2 inner=[1,2]
    outer=[] inner=[]
    outer=[3,4,5] inner=3 body=3 inner=4 body=4 inner=5 body=5 inner=[3,4,5]
    outer=[[1,2],[],[3,4,5]]
  outputs: {all: [[1, 2], [], [3, 4, 5]]}

- name: an empty result is a value
  covers: [H3]
  workflow:
    nodes: {each: {type: foreach, config: {items: [[1], [], [3]]}}, body: {type: step}, after: {type: step}}
    edges: [each.current_item -> body.in, body.out -> each.loop_back, each.collected_results -> after.in]
  trace: each=[1] body=[1] each=[] body=[] each=[3] body=[3] each=[[1],[],[3]] after=[[1],[],[3]]

- name: any of the edges into a node starts it, once
  covers: [SG-6]
  workflow:
    nodes: {gate: {type: route, config: {in: 1}}, other: {type: step}, target: {type: step}}
    edges: [gate.yes -> target.trigger, gate.no -> target.trigger, other.trigger -> target.trigger]
  trace: gate=1 other= target=

- name: several edges back start one round, with one result
  covers: [SG-6, SG-16]
  workflow:
    nodes:
      each: {type: foreach, config: {items: [1, 2]}}
      slow: {type: wait, config: {ms: 20, value: slow}}
      fast: {type: step}
      signal: {type: step, config: {value: unused}}
    edges:
      - each.current_item -> slow.in
      - each.current_item -> fast.in
      - each.current_item -> signal.in
      - slow.out -> each.loop_back
      - fast.out -> each.loop_back
      - signal.trigger -> each.loop_back
  trace: each=1 fast=1 signal=unused slow=slow each=2 fast=2 signal=unused slow=slow each=[1,2]

- name: a round that does not come back ends the loop, with a warning
  covers: [SG-7]
  workflow:
    nodes: {each: {type: foreach, config: {items: [1, 2, 3, 4]}}, gate: {type: route, config: {yes_on: [1]}}, after: {type: step}}
    edges: [each.current_item -> gate.in, gate.yes -> each.loop_back, each.collected_results -> after.in]
  trace: each=1 gate=1 each=2 gate=2
  warnings: ['each: The loop ended at item 2 of 4, with 2 left']
  skipped: {after: did not finish}

- name: an error edge back skips a failing item, and a handler is not fired twice
  covers: [ERR-10, SG-19, BR-6]
  workflow:
    nodes:
      each: {type: foreach, config: {items: [1, 2]}}
      gate: {type: route, config: {yes_on: [1]}}
      bad: {type: step, config: {fail_on: [null]}}
      handler: {type: step, config: {value: handled}}
    edges:
      - each.current_item -> gate.in
      - gate.yes -> bad.trigger
      - bad.error -> handler.a
      - each.current_item -> handler.b
      - handler.out -> each.loop_back
      - gate.no -> each.loop_back
  trace: each=1 gate=1 bad!node_failed handler=handled each=2 gate=2 each=["handled",null]

- name: a failure is handled in its own round, and not again once its node has succeeded
  covers: [ERR-10, BR-6, SG-19]
  workflow:
    nodes: {each: {type: foreach, config: {items: [1, 2]}}, body: {type: step, config: {fail_on: [1]}}, handler: {type: step, config: {value: H}}}
    edges: [each.current_item -> body.in, body.error -> handler.a, each.current_item -> handler.b, body.out -> each.loop_back, handler.out -> each.loop_back]
  trace: each=1 body!node_failed handler=H each=2 body=2 each=["H",2]

- name: a branch-driven loop goes on while its branch is taken
  covers: [SG-7, CMP-5, CMP-6, DATA-5]
  workflow:
    nodes:
      count: {type: state_storage, config: {operation: increment, key: n}}
      again: {type: route, config: {yes_on: [1, 2]}}
      after: {type: step}
    edges: [count.value -> again.in, again.yes -> count.loop_back, again.no -> after.trigger, count.value -> after.in]
  trace: count=1 again=1 count=2 again=2 count=3 again=3 after=3

- name: the bound counts the loop's rounds, not a node's runs, and holds across a pause
  covers: [SG-7, SG-17, ORC-10, SG-16]
  workflow:
    max_rounds: 3
    nodes:
      count: {type: state_storage, config: {operation: increment, key: n}}
      gate: {type: route, config: {yes_on: [2]}}
      ask: {type: confirmation, config: {message: Go on?}}
    edges: [count.value -> gate.in, gate.yes -> ask.trigger, gate.no -> count.loop_back, ask.trigger -> count.loop_back]
  answers: [true]
  trace: count=1 gate=1 count=2 gate=2 ask count=3 gate=3
  warnings: ['count: The loop stopped at its limit of 3 rounds']

- name: with nothing set a loop has a hundred rounds, and no pass budget
  covers: [SG-7, ORC-10]
  workflow:
    nodes: &endless {count: {type: state_storage, config: {operation: increment, key: n}}, tail: {type: step}}
    edges: &again [count.value -> tail.in, tail.out -> count.loop_back]
    outputs: {n: tail.out}
  trace: any
  outputs: {n: 100}
  warnings: [limit of 100 rounds]

- name: max_iterations bounds the rounds too, which no fresh budget gives back, and the one under stategraph wins
  covers: [SG-7, SG-13, SG-17, ORC-10]
  workflow:
    nodes: *endless
    edges: *again
    extra: {metadata: {orchestrator_settings: {type: asynchronous, max_iterations: 9, stategraph: {max_iterations: 3}}}}
  trace: count=1 tail=1 count=2 tail=2 count=3 tail=3
  warnings: [limit of 3 rounds]

- name: a bound below one is still a bound
  workflow:
    nodes: *endless
    edges: *again
    extra: {metadata: {orchestrator_settings: {max_rounds: 0.5}}}
  trace: count=1 tail=1
  warnings: [limit of 1 round]

- name: the bound is not for a ForEach
  covers: [SG-7]
  workflow:
    max_rounds: 1
    nodes: {each: {type: foreach, config: {items: [1, 2]}}, body: {type: step}}
    edges: [each.current_item -> body.in, body.out -> each.loop_back]
  trace: each=1 body=1 each=2 body=2 each=[1,2]

- name: a pause in an inner loop keeps its count, and each round asks anew
  covers: [SG-17, SG-18, INT-4]
  workflow:
    max_rounds: 2
    nodes: {each: {type: foreach, config: {items: [a, b]}}, think: {type: step}, ask: {type: text_input_interrupt, config: {message: More?}}, said: {type: step}}
    edges: [each.current_item -> think.in, think.trigger -> ask.trigger, ask.text -> said.in, said.out -> think.loop_back, said.out -> each.loop_back]
  answers: [p, q, r, s]
  trace: each=a think=a ask said=p think=a ask said=q each=b think=b ask said=r think=b ask said=s each=["q","s"]
  warnings: [limit of 2 rounds]

- name: an agent loop in a ForEach has its rounds anew for each item
  covers: [SG-18, SG-7, SG-17]
  workflow:
    max_rounds: 2
    nodes: {each: {type: foreach, config: {items: [a, b]}}, think: {type: wait}, act: {type: step}}
    edges: [each.current_item -> think.in, think.out -> act.in, act.out -> think.loop_back, think.out -> each.loop_back]
  trace: each=a think=a act=a think=a act=a each=b think=b act=b think=b act=b each=["a","b"]
  warnings: [limit of 2 rounds]

- name: tangled loops run as one
  covers: [SG-18]
  workflow:
    max_rounds: 3
    nodes:
      a: {type: step}
      b: {type: state_storage, config: {operation: increment, key: n}}
      c: {type: route, config: {yes_on: [1]}}
      d: {type: step}
    edges: [a.trigger -> b.trigger, b.value -> c.in, c.yes -> a.loop_back, c.no -> d.trigger, d.trigger -> b.loop_back]
  trace: a= b=1 c=1 a= b=2 c=2 d= b=3 c=3 d=
  warnings: [limit of 3 rounds]

- name: both heads of a tangle share one count
  covers: [SG-18]
  workflow:
    max_rounds: 2
    nodes: {a: {type: step}, b: {type: step}, c: {type: step}}
    edges: [a.trigger -> b.trigger, b.trigger -> c.trigger, b.trigger -> a.loop_back, c.trigger -> b.loop_back]
  trace: a= b= c= a= b= c=
  warnings: [limit of 2 rounds, limit of 2 rounds]

- name: an edge back that closes no cycle does nothing
  covers: [SG-16, SG-18, DATA-5]
  workflow:
    nodes: {a: {type: step}, b: {type: step}}
    edges: [b.out -> a.loop_back]
  trace: a= b=

- name: a source outside the loop is never stale, and a slow one holds the loop up
  covers: [SG-19, BR-6, SG-17, DATA-4, SG-20]
  workflow:
    nodes: {each: {type: foreach, config: {items: [1, 2]}}, slow: {type: wait, config: {ms: 50, value: S}}, body: {type: step}}
    edges: [each.current_item -> body.a, slow.out -> body.b, body.out -> each.loop_back]
  trace: slow=S each=1 body=[1,"S"] each=2 body=[2,"S"] each=[[1,"S"],[2,"S"]]

- name: nor is a trigger or an error edge from outside, or a value of the outer round
  covers: [SG-19, BR-6, ERR-10]
  workflow:
    nodes:
      good: {type: step}
      bad: {type: step, config: {fail_on: [null]}}
      outer: {type: foreach, config: {items: [x]}}
      each: {type: foreach, config: {items: [1, 2]}}
      fired: {type: step}
      handler: {type: step, config: {value: H}}
      body: {type: step}
    edges:
      - outer.current_item -> each.trigger
      - good.trigger -> fired.trigger
      - each.current_item -> fired.in
      - bad.error -> handler.trigger
      - fired.out -> handler.in
      - handler.out -> body.in
      - fired.out -> body.a
      - outer.current_item -> body.b
      - body.out -> each.loop_back
      - each.collected_results -> outer.loop_back
    outputs: {all: outer.collected_results}
  trace: any
  outputs: {all: [[[1, x], [2, x]]]}

- name: a trigger of an earlier round fires nothing in the body, and is no failure
  covers: [SG-19, SG-20, BR-6, BR-7]
  workflow:
    nodes: {each: {type: foreach, config: {items: [1, 2]}}, gate: {type: route, config: {yes_on: [1]}}, arm: {type: step}, body: {type: step}}
    edges: [each.current_item -> gate.in, gate.yes -> arm.trigger, arm.trigger -> body.trigger, arm.out -> body.a, each.current_item -> body.b, body.out -> each.loop_back, gate.no -> each.loop_back]
  trace: each=1 gate=1 arm= body=[null,1] each=2 gate=2 each=[[null,1],null]

- name: a node never reads a mix of rounds
  covers: [SG-19, BR-6, DATA-2, SG-8, DATA-4]
  workflow:
    nodes: {each: {type: foreach, config: {items: [1, 2]}}, slow: {type: wait, config: {ms: 50}}, body: {type: step}}
    edges: [each.current_item -> body.a, each.current_item -> slow.in, slow.out -> body.b, body.out -> each.loop_back]
  trace: each=1 slow=1 body=[1,1] each=2 slow=2 body=[2,2] each=[[1,1],[2,2]]

- name: a port that this round cannot fill fails its node
  covers: [SG-20, BR-6, DATA-4, SG-19]
  workflow:
    nodes: &conditional_arm
      each: {type: foreach, config: {items: [1, 2]}}
      gate: {type: route, config: {yes_on: [1]}}
      arm: {type: step, config: {value: A}}
      body: {type: step}
    edges: [each.current_item -> gate.in, gate.yes -> arm.trigger, arm.out -> body.a, each.current_item -> body.b, body.out -> each.loop_back]
  trace: each=1 gate=1 arm=A body=["A",1] each=2 gate=2 body!port_unfillable
  status: failed
  error: 'body: The port "a" cannot be filled in round 1: its source "arm" was routed around by the gateway "gate"'

- name: that failure takes the node's own error edge
  covers: [SG-20]
  workflow:
    nodes: *conditional_arm
    edges:
      - each.current_item -> gate.in
      - gate.yes -> arm.trigger
      - arm.out -> body.a
      - each.current_item -> body.b
      - body.trigger -> each.loop_back
      - body.error -> each.loop_back
  trace: any
  results: {"each:1": {current_item: 2, has_more: false, state_update: {iterator: {index: 1, total: 2}}}}
  skipped: {}

- name: a source that never ran is a plain skip
  covers: [SG-20]
  workflow:
    nodes: {<<: *conditional_arm, gate: {type: route}}
    edges: [each.current_item -> gate.in, gate.yes -> arm.trigger, arm.out -> body.a, each.current_item -> body.b, body.out -> each.loop_back]
  trace: each=1 gate=1
  warnings: [ended at item 1 of 2]

- name: a fresh source on the same port fills it, and the old one is no rival
  covers: [SG-19, SG-20, DATA-2, DATA-4, SG-8]
  workflow:
    nodes: *conditional_arm
    edges: [each.current_item -> gate.in, gate.yes -> arm.trigger, arm.out -> body.in, each.current_item -> body.in, body.out -> each.loop_back]
  trace: each=1 gate=1 arm=A body=A each=2 gate=2 body=2 each=["A",2]
  warnings: [got 2 values]

- name: a port with a source outside the loop never fails its node
  covers: [SG-20]
  workflow:
    nodes: {<<: *conditional_arm, outside: {type: route}}
    edges: [each.current_item -> gate.in, gate.yes -> arm.trigger, arm.out -> body.a, outside.yes -> body.a, each.current_item -> body.b, body.out -> each.loop_back]
  trace: outside= each=1 gate=1 arm=A body=["A",1] each=2 gate=2
  warnings: [ended at item 2 of 2]

- name: nor does a port of a node that an error edge could still start
  covers: [SG-20]
  workflow:
    nodes: *conditional_arm
    edges: [each.current_item -> gate.in, gate.yes -> arm.trigger, arm.out -> body.a, each.current_item -> body.b, arm.error -> body.b, body.out -> each.loop_back]
  trace: each=1 gate=1 arm=A body=["A",1] each=2 gate=2
  warnings: [ended at item 2 of 2]

- name: the failure names the innermost round, and no gateway that is further up
  covers: [SG-20]
  workflow:
    nodes:
      <<: *conditional_arm
      outer: {type: foreach, config: {items: [[1, 1, 2]]}}
      each: {type: foreach}
      relay: {type: step}
    edges:
      - outer.current_item -> each.items
      - each.current_item -> gate.in
      - gate.yes -> arm.trigger
      - arm.out -> relay.in
      - relay.out -> body.a
      - each.current_item -> body.b
      - body.out -> each.loop_back
      - each.collected_results -> outer.loop_back
  trace: any
  status: failed
  error: 'body: The port "a" cannot be filled in round 2: its source "relay" can no longer produce a value for this round.'

- name: a triggered node reads an old value, and is warned once
  covers: [BR-6, DATA-4, SG-19, SG-20]
  workflow:
    nodes: {<<: *conditional_arm, each: {type: foreach, config: {items: [1, 2, 3]}}}
    edges: [each.current_item -> gate.in, gate.yes -> arm.trigger, arm.out -> body.in, each.current_item -> body.trigger, body.out -> each.loop_back]
  trace: each=1 gate=1 arm=A body=A each=2 gate=2 body=A each=3 gate=3 body=A each=["A","A","A"]
  warnings: ['body: The port "in" got a value from an earlier round']

- name: a body that reads total_count does not run, or fail, in the finishing round
  covers: [SG-20, SG-4]
  workflow:
    nodes: {each: {type: foreach, config: {items: [x, y]}}, item: {type: step}, body: {type: step}}
    edges: [each.current_item -> item.in, item.out -> body.a, each.total_count -> body.b, body.out -> each.loop_back]
  trace: each=x item=x body=["x",2] each=y item=y body=["y",2] each=[["x",2],["y",2]]

- name: an inner loop whose head is skipped is skipped whole
  covers: [SG-20]
  workflow:
    nodes:
      outer: {type: foreach, config: {items: [1, 2]}}
      gate: {type: route, config: {yes_on: [1]}}
      head: {type: step, config: {value: H}}
      body: {type: route}
    edges:
      - outer.current_item -> gate.in
      - gate.yes -> head.trigger
      - head.out -> body.in
      - outer.current_item -> body.flag
      - body.yes -> head.loop_back
      - body.no -> outer.loop_back
      - gate.no -> outer.loop_back
    extra: {metadata: {unknown_names: warn}}
  trace: outer=1 gate=1 head=H body=H outer=2 gate=2 outer=[null,null]

- name: a round waits for its dead ends, and an old trigger does not fire one again
  covers: [SG-16, SG-19, BR-6, BR-7]
  workflow:
    nodes:
      each: {type: foreach, config: {items: [1, 2, 3]}}
      gate: {type: route, config: {yes_on: [1, 3]}}
      arm: {type: step}
      notify: {type: wait, config: {ms: 40}}
    edges:
      - each.current_item -> gate.in
      - gate.out -> each.loop_back
      - gate.yes -> arm.trigger
      - arm.trigger -> notify.trigger
      - each.current_item -> notify.in
  trace: each=1 gate=1 arm= notify=1 each=2 gate=2 each=3 gate=3 arm= notify=3 each=[1,2,3]

- name: a follower fed from outside is parked until a round feeds it
  workflow:
    nodes:
      outside: {type: step, config: {value: O}}
      each: {type: foreach, config: {items: [1, 2]}}
      gate: {type: route, config: {yes_on: [2]}}
      arm: {type: step, config: {value: A}}
      parked: {type: step}
      per_item: {type: step}
    edges:
      - each.current_item -> gate.in
      - gate.out -> each.loop_back
      - gate.yes -> arm.trigger
      - outside.out -> parked.a
      - arm.out -> parked.b
      - parked.out -> per_item.in
      - each.current_item -> per_item.trigger
  trace: >
    outside=O each=1 gate=1 per_item=
    each=2 gate=2 arm=A parked=["O","A"] per_item=["O","A"] each=[1,2]

- name: a parked node that could run holds a per-item node below it until the loop ends
  workflow:
    nodes:
      outside: {type: step, config: {value: O}}
      each: {type: foreach, config: {items: [1, 2]}}
      gate: {type: route}
      parked: {type: step}
      per_item: {type: step}
    edges:
      - each.current_item -> gate.in
      - gate.out -> each.loop_back
      - outside.out -> parked.in
      - gate.yes -> parked.in
      - parked.out -> per_item.a
      - gate.out -> per_item.b
  trace: outside=O each=1 gate=1 each=2 gate=2 each=[1,2] parked=O per_item=["O",2]

- name: sequential loops
  covers: [SG-4, SG-16]
  workflow:
    nodes: {one: {type: foreach, config: {items: [1, 2]}}, a: {type: wait, config: {ms: 5}}, two: {type: foreach}, b: {type: step}}
    edges: [one.current_item -> a.in, a.out -> one.loop_back, one.collected_results -> two.items, two.current_item -> b.in, b.out -> two.loop_back]
  trace: one=1 a=1 one=2 a=2 one=[1,2] two=1 b=1 two=2 b=2 two=[1,2]

- name: parallel loops overlap, and what joins them runs once, after both
  workflow:
    nodes: &parallel
      one: {type: foreach, config: {items: [1, 2]}}
      a: {type: wait, config: {ms: 30}}
      two: {type: foreach, config: {items: [3, 4]}}
      b: {type: wait, config: {ms: 20}}
      both: {type: step}
    edges:
      - one.current_item -> a.in
      - a.out -> one.loop_back
      - two.current_item -> b.in
      - b.out -> two.loop_back
      - one.collected_results -> both.a
      - b.out -> both.b
  trace: one=1 two=3 b=3 two=4 a=1 one=2 b=4 two=[3,4] a=2 one=[1,2] both=[[1,2],4]
  takes_ms: 60

- name: parallel loops that both use state take turns, whole
  workflow:
    nodes:
      <<: *parallel
      log_a: &log {type: state_storage, config: {operation: append, key: log}}
      log_b: *log
    edges:
      - one.current_item -> a.in
      - a.out -> log_a.value
      - log_a.trigger -> one.loop_back
      - two.current_item -> b.in
      - b.out -> log_b.value
      - log_b.trigger -> two.loop_back
      - one.done -> both.trigger
    outputs: {log: log_b.value}
  trace: any
  outputs: {log: [1, 2, 3, 4]}

- name: a pass budget pauses the run
  covers: [ORC-10, ORC-11]
  racy: true
  workflow:
    max_iterations: 3
    nodes: &two_items {each: {type: foreach, config: {items: [1, 2]}}, body: {type: step}}
    edges: &around [each.current_item -> body.in, body.out -> each.loop_back]
  trace: each=1 body=1 each=2
  status: paused
  reason: max_iterations

- name: one budget serves all loops, and the jobs of one pass count once
  covers: [ORC-10]
  racy: true
  workflow:
    max_iterations: 4
    nodes: {one: {type: foreach, config: {items: [1]}}, a: {type: step}, beside: {type: step}, two: {type: foreach}, b: {type: step}}
    edges: [one.current_item -> a.in, a.out -> one.loop_back, one.collected_results -> two.items, two.current_item -> b.in, b.out -> two.loop_back]
  trace: one=1 beside= a=1 one=[1] two=1
  status: paused
  reason: max_iterations

- name: an asynchronous run renews that budget by itself
  covers: [ORC-10, INT-12]
  workflow: {strategy: asynchronous, max_iterations: 3, nodes: *two_items, edges: *around}
  trace: each=1 body=1 each=2 body=2 each=[1,2]

- name: a time budget pauses the run between jobs
  covers: [ORC-10, ORC-11, INT-12]
  racy: true
  workflow:
    nodes: {<<: *two_items, body: {type: wait, config: {ms: 1500}}}
    edges: *around
    extra: {metadata: {orchestrator_settings: {max_execution_time: 1}}}
  trace: each=1 body=1
  status: paused
  reason: time_budget

- name: an asynchronous run renews that one too
  covers: [INT-12, ORC-10]
  workflow:
    nodes: {<<: *two_items, body: {type: wait, config: {ms: 1500}}}
    edges: *around
    extra: {metadata: {orchestrator_settings: {type: asynchronous, max_execution_time: 1}}}
  trace: each=1 body=1 each=2 body=2 each=[1,2]

- name: what leads to either of two tails is in the body, so its old value fills no port
  covers: [SG-16]
  workflow:
    nodes:
      each: {type: foreach, config: {items: [1, 2]}}
      gate: {type: route, config: {yes_on: [1]}}
      arm: {type: step, config: {value: first}}
      use: {type: step}
    edges:
      - each.current_item -> gate.in
      - gate.yes -> arm.trigger
      - arm.out -> use.a
      - gate.out -> use.b
      - use.out -> each.loop_back
      - gate.out -> each.loop_back
  trace: each=1 gate=1 arm=first use=["first",1] each=2 gate=2 use!port_unfillable
  status: failed
  error: 'use: The port "a" cannot be filled in round 1'

- name: a node on the way out is not in the body, so no round's value is too old for it
  covers: [SG-16]
  workflow:
    nodes:
      each: {type: foreach, config: {items: [1, 2]}}
      gate: {type: route, config: {yes_on: [1]}}
      arm: {type: step, config: {value: first}}
      after: {type: step}
    edges:
      - each.current_item -> gate.in
      - gate.yes -> arm.trigger
      - gate.out -> each.loop_back
      - arm.out -> each.loop_back
      - each.collected_results -> after.a
      - arm.out -> after.b
  trace: each=1 gate=1 arm=first each=2 gate=2 each=["first",2] after=[["first",2],"first"]
