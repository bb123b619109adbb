# weir test examples/expense_claim.test.yaml
cases:
  - name: a small claim passes at once
    answers:
      claim: {purpose: Lunch, euros: 100}
    expect: {path: [claim, size, route, passed]}
  - name: a large claim needs approval
    answers:
      claim: {purpose: Train, euros: 240}
      approve: true
    expect:
      path: [claim, size, route, approve, approved]
      nodes:
        approve: {given: {message: "Pay **240 EUR** for Train?"}}
  - name: a large claim may be refused
    answers:
      claim: {purpose: Taxi, euros: 900}
      approve: false
    expect: {path: [claim, size, route, approve, refused]}
