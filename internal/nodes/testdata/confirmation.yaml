- name: asks and waits
  question: {kind: confirmation, message: "Do you want to continue?", confirm_label: "Yes", cancel_label: "No"}
  paused: true
- {name: agreed, answers: [true], outputs: {confirmed: true, active_branches: ["True"], user_id: null}, types: {response_time: integer}}
- {name: declined, answers: [false], outputs: {confirmed: false, active_branches: ["False"]}}
- {name: without branches, settings: {branches: []}, answers: [false], outputs: {confirmed: false}, absent: [active_branches]}
- name: a no never takes the only branch
  settings: {branches: [{name: Go, value: true}]}
  answers: [false]
  error: {code: no_matching_branch, message: "false"}
