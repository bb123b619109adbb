# weir run examples/expense_claim.yaml --answer '{"purpose": "Train", "euros": 240}' --answer yes
name: Expense claim
description: Collects a claim with a form. A small one passes at once, and a large one waits for approval.
nodes:
  claim:
    type: form_input
    label: Fill in the claim
    config:
      message: What would you like to claim?
      schema:
        type: object
        required: [purpose, euros]
        properties:
          purpose: {type: string, title: Purpose}
          euros: {type: number, title: Amount in euros, minimum: 0}
  size:
    type: data_mapper
    label: Over 100 euros?
    inputs: [claim]
    outputs: {large: "claim['euros'] > 100"}
  route:
    type: boolean_gateway
    label: Route
  approve:
    type: confirmation
    label: Ask for approval
    config:
      message: 'Pay **{{ "claim".data.euros }} EUR** for {{ "claim".data.purpose }}?'
      confirm_label: Pay
      cancel_label: Refuse
  passed: {type: text_output, label: Passed, config: {text: Paid at once.}}
  approved: {type: text_output, label: Approved, config: {text: Paid after approval.}}
  refused: {type: text_output, label: Refused, config: {text: Refused.}}
edges:
  - claim.data -> size.claim
  - size.large -> route.value
  - route.True -> approve.trigger
  - route.False -> passed.trigger
  - approve.True -> approved.trigger
  - approve.False -> refused.trigger
