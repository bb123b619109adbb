# weir test examples/page_to_markdown.test.yaml
cases:
  - name: a page is converted, after a retry
    inputs: {url: "https://example.com"}
    stand_ins:
      fetch:
        - $fails: {message: Too busy., retryable: true}
        - body: <h1>Hello</h1>
    expect:
      path: [fetch, convert, page]
      nodes:
        page: {given: {text: "# Hello"}}
  - name: a failure takes the error edge
    inputs: {url: "https://example.com"}
    stand_ins:
      fetch: {$fails: Not found.}
    expect:
      path: [fetch, sorry]
      nodes:
        sorry: {given: {text: "No page: Not found."}}
