- name: a failure takes only its error edges, and the run completes
  covers: [ERR-1, ERR-7, ERR-9, ERR-10, EDGE-6, H4]
  workflow:
    nodes: {bad: {type: step, config: {in: 1, fail_on: [1]}}, next: {type: step}, handler: {type: step}}
    edges: [bad.out -> next.in, bad.error -> handler.in, next.trigger -> handler.trigger]
  trace: >
    bad!node_failed handler={"message":"cannot take 1","code":"node_failed","node_id":"bad","retryable":false}
  results: {bad: {error: {message: cannot take 1, code: node_failed, node_id: bad, retryable: false}}}
  skipped: {next: '"bad" failed'}

- name: a good result with a field named error is no failure
  covers: [H4, EDGE-6]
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
  skipped: {after: run_ended}

- name: a panic fails the run and takes no error edge
  covers: [ERR-3]
  workflow:
    nodes: {boom: {type: boom}, handler: {type: step}}
    edges: [boom.error -> handler.in]
  trace: boom!node_panicked
  status: failed
  error: 'boom: The node panicked: boom'

- name: a bad parameter is a failure like any other
  covers: [CFG-10]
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

- name: a failure in flight outranks a stop, and a failure outranks a question
  covers: [ORC-11]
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
  covers: [ERR-2, ERR-11]
  workflow:
    nodes: {flaky: {type: step, config: {flaky: 1}}, handler: {type: step, config: {in: '{{ "flaky".error.retryable }}'}}}
    edges: [flaky.error -> handler.trigger]
  trace: flaky!busy handler=true

- name: a retryable failure is retried in place, at once
  covers: [ERR-11]
  workflow:
    nodes: {flaky: {type: step, config: {flaky: 2, maxRetries: 2, value: ok}}}
  trace: flaky=ok
  takes_ms: 0

- name: a failure that is not retryable is not retried
  covers: [ERR-2, ERR-11]
  workflow:
    nodes: {bad: {type: step, config: {fail_on: [null], maxRetries: 5, retryDelay: 1}}}
  trace: bad!node_failed
  takes_ms: 0
  status: failed
  error: cannot take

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
  covers: [ERR-11]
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
