# weir test examples/chat_agent.test.yaml
cases:
  - name: it calculates with its tool
    message: What is 17% of 2,340?
    model:
      - call: {calculate: {operation: multiply, values: [2340, 0.17]}}
      - It is 397.8.
    expect:
      replies: [It is 397.8.]
      nodes:
        calculate: {runs: 1, outputs: {result: 397.8}}
  - name: it reads a page once that is approved
    message: What does example.com say?
    model:
      - call: {fetch_page: {url: "https://example.com/"}}
      - It says hello.
    answers: {fetch_page: true}
    stand_ins:
      fetch_page: {status_code: 200, body: Hello}
    expect:
      replies: [It says hello.]
      nodes:
        fetch_page: {given: {url: "https://example.com/", method: GET}}
