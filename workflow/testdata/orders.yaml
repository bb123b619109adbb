id: orders
name: Order totals
description: |
  Fetches an order, and adds tax.
  Says sorry in a café's tone if that fails.
confirm: false
strategy: stategraph
max_iterations: 500
timeout: 30
inputs:
  url:
    to: fetch.1.url
    title: Address
    examples:
      - https://example.com/order/7
    required: true
nodes:
  fetch.1:
    type: http_request
    label: Fetch the order
    confirm: true
    config:
      method: GET
      timeout: 10
    position: {x: 10, y: -20.5}
  total:
    type: data_mapper
    inputs: [order]
    outputs:
      gross: order['net'] * 1.2
      count:
        dataType: number
        value: order['count']
  sorry:
    type: prompt_template
    inputs:
      problem: {label: What went wrong}
    config:
      template: 'No price: {{ problem.message }}'
edges:
  - fetch.1.json -> total.order
  - fetch.1.error -> sorry.problem
outputs:
  gross: total.gross
  apology: sorry.prompt
