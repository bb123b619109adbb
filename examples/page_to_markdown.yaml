# weir run examples/page_to_markdown.yaml --input url=https://example.com
name: Page to Markdown
description: Fetches a page and converts it. A failure takes the error edge.
inputs:
  url: {to: fetch.url, required: true}
nodes:
  fetch:
    type: http_request
    confirm: false
    config: {maxRetries: 2, retryDelay: 1}
  convert:
    type: html_to_markdown
  page:
    type: text_output
    config: {maxLength: 1000000}
  sorry:
    type: text_output
    config: {text: 'No page: {{ "fetch".error.message }}'}
edges:
  - fetch.body -> convert.html
  - convert.markdown -> page.text
  - fetch.error -> sorry.trigger
