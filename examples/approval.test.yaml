# weir test examples/approval.test.yaml
cases:
  - name: a yes publishes
    answers: {ask: true}
    expect: {path: [ask, decide, publish]}
  - name: a no holds back
    answers: {ask: false}
    expect: {path: [ask, decide, hold]}
  - name: it waits for an answer
    expect: {status: paused}
