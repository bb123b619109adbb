# weir test examples/webhook_to_action.test.yaml
defaults:
  secrets: {ORDER_TOKEN: a-test-token, CHAT_WEBHOOK_URL: "https://chat.example/hook"}
cases:
  - name: a large order is posted
    event: {body: {id: A-17, total: 1200}}
    expect:
      nodes:
        tell: {given: {body: {text: Order A-17 comes to 1200.}}}
  - name: a small one is not
    event: {body: {id: A-18, total: 12}}
    expect: {path: [order, size]}
