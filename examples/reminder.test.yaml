# weir test examples/reminder.test.yaml
cases:
  - name: it asks after a day
    inputs: {seconds: 86400}
    answers: {ask: Not yet}
    expect:
      path: [wait, ask]
      outputs: {answer: Not yet}
