# weir run examples/order_webhook.yaml --event '{"id": "A-17", "total": 120}'
# On a server, `weir import examples/order_webhook.yaml` prints its address.
name: Order webhook
description: Takes an order from another system, answers at once, and then logs it.
nodes:
  order:
    type: webhook_trigger
    config:
      method: POST
      request_key: body.id
  thanks:
    type: respond
    config:
      status: 201
      body: {received: '{{ "order".body.id }}'}
  log:
    type: logger
    config:
      message: 'Order {{ "order".body.id }} comes to {{ "order".body.total }}.'
edges:
  - order.trigger -> thanks.trigger
  - thanks.trigger -> log.trigger
outputs:
  order: order.body
