# weir run examples/reminder.yaml --input seconds=1
name: Reminder
description: Waits, and then asks whether a task is done. On a server, the wait outlives a restart.
inputs:
  seconds: {to: wait.value, description: How long to wait. Leave it empty for 10.}
nodes:
  wait: {type: delay, label: Wait, config: {value: 10, unit: seconds}}
  ask:
    type: choice_input
    label: Ask how it went
    config:
      message: Have you watered the plants?
      options: [Done, Not yet, Somebody else did]
edges:
  - wait.trigger -> ask.trigger
outputs:
  answer: ask.selected
