# weir run examples/webhook_to_action.yaml --test --event '{"id": "A-17", "total": 1200}'
name: Webhook to action
description: Takes a signed order from another system, and posts each large one to a chat's incoming webhook.
nodes:
  order:
    type: webhook_trigger
    label: An order arrives
    config:
      method: POST
      auth: bearer
      secret: ${{ secrets.ORDER_TOKEN }}
      request_key: body.id
  size:
    type: condition
    label: How large?
    inputs: [order]
    config:
      branches: [{name: large, value: "order['total'] >= 1000"}]
  tell:
    type: http_request
    label: Tell the team
    confirm: false
    test: stand_in
    config:
      method: POST
      url: ${{ secrets.CHAT_WEBHOOK_URL }}
      body: {text: 'Order {{ "order".body.id }} comes to {{ "order".body.total }}.'}
      maxRetries: 5
      retryDelay: 1
edges:
  - order.body -> size.order
  - size.large -> tell.trigger
