# weir test examples/document_triage.test.yaml
cases:
  - name: a sure verdict is filed at once
    inputs: {text: Invoice 7}
    model:
      - data: {kind: invoice, summary: Pay 5 euros., sure: true}
    expect:
      path: [read, sure, file]
      nodes:
        file: {outputs: {values: {kind: invoice, summary: Pay 5 euros.}}}
  - name: a person settles a doubt
    inputs: {text: Dear shop}
    model:
      - data: {kind: other, summary: A letter., sure: false}
    answers: {ask: complaint}
    expect:
      path: [read, sure, ask, file_checked]
      nodes:
        file_checked: {outputs: {values: {kind: complaint, summary: A letter.}}}
