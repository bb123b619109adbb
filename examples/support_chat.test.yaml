# weir test examples/support_chat.test.yaml
cases:
  - name: it looks up an order, and opens a ticket
    message: Where is order 17?
    vars: {SHOP_URL: "https://shop.example"}
    model:
      - call: {search_help: {query: late orders}}
      - call: {order_status: {query: {number: 17, email: a@example.com}, url: "https://elsewhere.example/"}}
      - call: {open_ticket: {values: {email: a@example.com, problem: It is late.}}}
      - I have opened a ticket.
    stand_ins:
      order_status: {json: {status: in transit}}
    expect:
      replies: [I have opened a ticket.]
      nodes:
        search_help: {runs: 1}
        order_status: # The model cannot change its address.
          given: {url: "https://shop.example/order-status", query: {number: 17, email: a@example.com}}
        open_ticket: {outputs: {values: {email: a@example.com, problem: It is late.}}}
