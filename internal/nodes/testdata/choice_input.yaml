- name: takes options in either form
  settings: {options: [red, {value: 2, label: Two, description: More}]}
  question: {kind: choice, message: Please select an option, options: [{value: red, label: red}, {value: 2, label: Two, description: More}]}
  paused: true
- {name: one choice, settings: {options: [red, blue]}, answers: [blue], outputs: {selected: blue, selection_count: 1}}
- name: several
  settings: {options: [a, b, c], multiple: true, max_selections: 2}
  answers: [[a, c]]
  question: {kind: choice, message: Please select an option, options: [{value: a, label: a}, {value: b, label: b}, {value: c, label: c}], multiple: true, min: 1, max: 2}
  outputs: {selected: [a, c], selection_count: 2}
- {name: no options, inputs: {options: []}, error: {code: invalid_parameter, message: no options}}
- {name: an option with no value, settings: {options: [a, {label: B}]}, error: {code: invalid_parameter, message: option 2}}
- {name: too few options, settings: {options: [a], multiple: true, min_selections: 2}, error: {code: invalid_parameter, message: only 1}}
