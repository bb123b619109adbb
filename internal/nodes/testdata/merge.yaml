- name: an unwired input keeps its place
  settings: {dynamicInputs: [{name: z}, {name: gap}, {name: a}]}
  inputs: {a: [1], z: 2}
  outputs: {merged: [2, null, [1]]}
- name: an object in the order of the ports
  settings: {output_mode: object, dynamicInputs: [{name: z}, {name: ""}, {name: a}]}
  inputs: {a: 1, z: 2}
  outputs: {merged: {z: 2, a: 1}}
- {name: no inputs, outputs: {merged: []}}
