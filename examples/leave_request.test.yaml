# weir test examples/leave_request.test.yaml
cases:
  - name: a short leave is approved at once
    event: {name: Ada, days: 3}
    expect:
      path: [submitted, is_long, approve]
      outputs:
        approved_at_once: {name: Ada, days: 3, approved: true}
  - name: a long leave is up to an approver
    event: {name: Ada, days: 7}
    answers: {ask: false}
    expect:
      outputs:
        decided: {name: Ada, days: 7, approved: false}
