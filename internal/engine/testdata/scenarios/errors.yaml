- name: a failure takes only its error edges, and the run completes
  covers: [ERR-1, ERR-7, ERR-9, ERR-10, EDGE-6, H4, ERR-2, ERR-13, DATA-4]
  workflow:
    nodes: {bad: {type: step, config: {in: 1, fail_on: [1]}}, next: {type: step}, handler: {type: step}}
    edges: [bad.out -> next.in, bad.error -> handler.in, next.trigger -> handler.trigger]
  trace: >
    bad!node_failed handler={"message":"cannot take 1","code":"node_failed","node_id":"bad","retryable":false}
  results: {bad: {error: {message: cannot take 1, code: node_failed, node_id: bad, retryable: false}}}
  skipped: {next: '"bad" failed'}

- name: one error edge is enough, whatever else its handler waits for, and a failure fires no trigger
  covers: [ERR-7, ERR-9, ERR-10, DATA-4]
  workflow:
    nodes:
      good: {type: step}
      bad: {type: step, config: {fail_on: [null]}}
      next: {type: step}
      one: {type: step, config: {value: 1}}
      two: {type: step, config: {value: 2}}
    edges: [bad.trigger -> next.trigger, good.error -> one.a, bad.error -> one.b, next.out -> one.in, bad.error -> two.trigger]
  trace: good= bad!node_failed two=2 one=1
  routed: [bad]

- name: a gateway that fails takes no branch, not even the default
  covers: [ERR-10, DUR-14]
  workflow:
    nodes:
      gate: {type: route, config: {say: lost, branches: [{name: default}]}}
      rest: {type: step}
      handler: {type: step}
    edges: [gate.default -> rest.trigger, gate.error -> handler.trigger]
  trace: gate!no_matching_branch handler=

- name: a good result with a field named error is no failure
  covers: [H4, EDGE-6, ERR-10]
  workflow:
    nodes: {good: {type: step, config: {value: {error: none}}}, next: {type: step}, handler: {type: step}}
    edges: [good.out -> next.in, good.error -> handler.a, good.out -> handler.b]
  trace: good={"error":"none"} next={"error":"none"}
  skipped: {handler: '"good" did not fail'}

- name: an unhandled failure starts nothing more, and jobs in flight end
  covers: [ERR-8, ERR-9, ORC-11, EDGE-6]
  racy: true
  workflow:
    nodes:
      handled: {type: step, config: {fail_on: [null]}}
      handler: {type: step, config: {value: handled}}
      bad: {type: wait, config: {ms: 10, fail_on: [null]}}
      slow: {type: wait, config: {ms: 50, value: done}}
      after: {type: step}
    edges: [handled.error -> handler.trigger, slow.out -> after.in]
  trace: handled!node_failed handler=handled bad!node_failed slow=done
  status: failed
  error: 'bad: cannot take null'
  routed: [handled]
  skipped: {after: run_ended}

- name: a panic fails the run and takes no error edge
  covers: [ERR-3]
  workflow:
    nodes: {boom: {type: boom, config: {maxRetries: 1, retryDelay: 1}}, handler: {type: step}}
    edges: [boom.error -> handler.in]
  trace: boom!node_panicked
  takes_ms: 0
  routed: []
  status: failed
  error: 'boom: The node panicked: boom'

- name: a bad parameter is a failure like any other
  covers: [CFG-10, ERR-1, ERR-7]
  workflow:
    nodes: {text: {type: step, config: {value: "5"}}, bad: {type: step}, handler: {type: step, config: {in: '{{ "bad".error.details }}'}}}
    edges: [text.out -> bad.ms, bad.error -> handler.trigger]
  trace: text=5 bad!invalid_parameter handler={"parameter":"ms","constraint":"type"}

- name: stop completes the run and abandons the rest
  covers: [ERR-5]
  racy: true
  workflow:
    nodes: {start: {type: step, config: {value: 7}}, end: {type: stop}, sibling: {type: step}, child: {type: step}}
    edges: [start.out -> end.result, start.out -> sibling.in, sibling.out -> child.in]
  trace: start=7 end
  results: {end: {result: 7, reason: ""}}
  skipped: {sibling: run_ended, child: run_ended}

- name: a stop in a later round ends the loop, and takes no error edge
  covers: [ERR-5, SG-8]
  racy: true
  workflow:
    nodes: {each: {type: foreach, config: {items: [1, 2, 3]}}, gate: {type: route, config: {yes_on: [2]}}, end: {type: stop}, handler: {type: step}}
    edges: [each.current_item -> gate.in, gate.out -> each.loop_back, gate.yes -> end.trigger, gate.out -> end.result, end.error -> handler.trigger]
  trace: each=1 gate=1 each=2 gate=2 end
  results: {end: {result: 2, reason: ""}}
  routed: []

- name: a failure in flight outranks a stop, and a failure outranks a question
  covers: [ORC-11, ERR-5]
  racy: true
  workflow:
    nodes:
      ask: {type: confirmation, config: {message: Well?}}
      bad: {type: wait, config: {ms: 20, fail_on: [null]}}
      first: {type: wait, config: {ms: 10}}
      end: {type: stop}
    edges: [first.trigger -> end.trigger]
  trace: first= end bad!node_failed
  status: failed
  error: 'bad: cannot take'

- name: retries are off by default
  covers: [ERR-2, ERR-11, ERR-7]
  workflow:
    nodes: {flaky: {type: step, config: {flaky: 1}}, handler: {type: step, config: {in: '{{ "flaky".error.retryable }}'}}}
    edges: [flaky.error -> handler.trigger]
  trace: flaky!busy handler=true

- name: a retryable failure is retried in place, at once
  covers: [ERR-11, ERR-2]
  workflow:
    nodes: {flaky: {type: step, config: {flaky: 2, maxRetries: 2, value: ok}}}
  trace: flaky=ok
  takes_ms: 0

- name: a failure that is not retryable is not retried
  covers: [ERR-2, ERR-11, ERR-1, ERR-8, DUR-11]
  workflow:
    nodes: {bad: {type: step, config: {fail_on: [null], maxRetries: 5, retryDelay: 1}}}
  trace: bad!node_failed
  takes_ms: 0
  status: failed
  error: cannot take

- name: nor is one that has a code and no mark
  covers: [ERR-2, ERR-11, DUR-11]
  workflow:
    nodes: {gate: {type: route, config: {say: maybe, maxRetries: 5, retryDelay: 1}}}
  trace: gate!no_matching_branch
  takes_ms: 0
  routed: []
  status: failed
  error: The gateway chose

- name: each job has its own retries
  covers: [ERR-11]
  workflow:
    nodes: {each: {type: foreach, config: {items: [1, 2]}}, flaky: {type: step, config: {flaky: 1, maxRetries: 1}}}
    edges: [each.current_item -> flaky.in, flaky.out -> each.loop_back]
  trace: each=1 flaky=1 each=2 flaky=2 each=[1,2]

- name: a backoff grows to an hour and no further
  covers: [DUR-11]
  workflow:
    nodes: {flaky: {type: step, config: {flaky: 2, maxRetries: 2, retryDelay: 3000}}}
  trace: flaky=
  takes_ms: 6600000

- name: a backoff doubles, holds only its job, and gives up at the limit
  covers: [ERR-11, DUR-11]
  workflow:
    nodes:
      flaky: {type: step, config: {flaky: 9, maxRetries: 3, retryDelay: 1}}
      other: {type: wait, config: {ms: 50}}
      handler: {type: step}
    edges: [flaky.error -> handler.trigger]
  trace: other= flaky!busy handler=
  takes_ms: 7000

- name: the wait that a failure asks for is honoured
  covers: [ERR-11, DUR-11]
  workflow:
    nodes: {flaky: {type: wait, config: {flaky: 1, retry_after: 90000, maxRetries: 1, retryDelay: 1}}}
  trace: flaky=
  takes_ms: 90000

- name: direct sync routes errors as the others do
  covers: [ERR-13, ORC-1]
  workflow:
    strategy: flowdrop_runtime:synchronous
    nodes: &routed {bad: {type: step, config: {fail_on: [null]}}, handler: {type: step, config: {fail_on: [null]}}}
    edges: [bad.error -> handler.trigger]
  trace: bad!node_failed handler!node_failed
  status: failed
  error: 'handler: cannot take'

- name: so does the asynchronous strategy
  covers: [ERR-13]
  workflow: {strategy: asynchronous, nodes: *routed, edges: [bad.error -> handler.trigger]}
  trace: bad!node_failed handler!node_failed
  status: failed
  error: 'handler: cannot take'

- &handled
  name: the envelope and the verdict are the same on direct sync
  covers: [ERR-13]
  workflow:
    strategy: synchronous
    nodes: &busy {bad: {type: step, config: {flaky: 1}}, handler: {type: step}, next: {type: step}}
    edges: &caught [bad.error -> handler.in, bad.out -> next.in]
  trace: 'bad!busy handler={"message":"busy","code":"busy","node_id":"bad","retryable":true}'
- {<<: *handled, name: and on a pipeline, workflow: {strategy: synchronous_pipeline, nodes: *busy, edges: *caught}}
- {<<: *handled, name: and on a queued run, workflow: {strategy: asynchronous, nodes: *busy, edges: *caught}}

- name: a pipeline fails too, where no error edge is wired
  covers: [ERR-8, ERR-13]
  workflow: {strategy: synchronous_pipeline, nodes: *routed, edges: [bad.error -> handler.trigger]}
  trace: bad!node_failed handler!node_failed
  routed: [bad]
  status: failed
  error: 'handler: cannot take'

- name: a timeout cancels the jobs in flight and fails the run
  racy: true
  workflow:
    timeout: 2
    nodes: {slow: {type: wait, config: {ms: 60000}}, handler: {type: step}}
    edges: [slow.error -> handler.in]
  trace: slow!cancelled
  takes_ms: 2000
  status: failed
  error: longer than its timeout of 2s
