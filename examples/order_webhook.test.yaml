# weir test examples/order_webhook.test.yaml
cases:
  - name: the sender gets its order's id back
    event: {body: {id: A-17, total: 120}}
    expect:
      response: {status: 201, body: {received: A-17}}
      path: [order, thanks, log]
      nodes:
        log: {given: {message: Order A-17 comes to 120.}}
