- name: gives what arrived, null included
  settings: {wait_for: settled, dynamicInputs: [{name: z}, {name: late}, {name: a}]}
  inputs: {a: null, z: 2}
  outputs: {values: {z: 2, a: null}, list: [2, null], count: 2}
