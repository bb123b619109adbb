# weir run examples/approval.yaml
# weir run examples/approval.yaml --answer yes
name: Approval
description: Asks a person, and takes the branch that they pick.
nodes:
  ask:
    type: confirmation
    config: {message: Publish the release notes?}
  decide:
    type: boolean_gateway
  publish:
    type: text_output
    config: {text: Published.}
  hold:
    type: text_output
    config: {text: Held back.}
edges:
  - ask.confirmed -> decide.value
  - decide.True -> publish.trigger
  - decide.False -> hold.trigger
