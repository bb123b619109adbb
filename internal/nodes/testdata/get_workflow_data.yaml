- name: a path reads the inputs
  inputs: {path: default_value.a, default_value: {a: 7}}
  outputs: {data: 7, exists: true, workflow_id: nodetest}
  types: {execution_id: string, initial_data: object}
- name: no path gives them all
  inputs: {default_value: 1}
  outputs: {data: {default_value: 1}, exists: true}
- name: nothing found gives the default
  settings: {path: a.b, default_value: none}
  outputs: {data: none, exists: false}
