# weir run examples/leave_request.yaml --event '{"name": "Ada", "days": 7}' --answer true
# On a server, the form is at /f/leave_request.
name: Leave request
description: Approves a short leave at once, and asks an approver about a long one.
forms:
  leave_request:
    name: Leave request
    public: true
    fields:
      name: {title: Your name, required: true}
      days: {title: Days, type: integer, minimum: 1, required: true}
      reason: {title: Reason, type: multiline}
      approved: {title: Approved, type: boolean, internal: true}
nodes:
  submitted:
    type: form_trigger
  is_long:
    type: entry_condition
    config:
      conditions: [{field: days, operator: greater_than, value: 3}]
  ask:
    type: confirmation
    config:
      message: 'May {{ "submitted".values.name }} take {{ "submitted".values.days }} days?'
      approvers: ["role:approver"]
  record:
    type: entry_update
    config:
      values: {approved: '{{ "ask".confirmed }}'}
  approve:
    type: entry_update
    config:
      values: {approved: true}
edges:
  - submitted.trigger -> is_long.trigger
  - is_long.True -> ask.trigger
  - is_long.False -> approve.trigger
  - ask.trigger -> record.trigger
outputs:
  decided: record.values
  approved_at_once: approve.values
