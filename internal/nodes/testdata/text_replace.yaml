- {name: plain text, inputs: {text: a.A.a, search: a, replace: $1}, outputs: {text: $1.A.$1, replaced: 2, replaced_any: true}}
- {name: the first only, settings: {first_only: true}, inputs: {text: aa, search: a, replace: b}, outputs: {text: ba, replaced: 1}}
- name: plain text in any case is still plain
  settings: {case_sensitive: false}
  inputs: {text: É. éx, search: é., replace: '$0\1'}
  outputs: {text: '$0\1 éx'}
- name: a pattern with groups
  settings: {mode: regex, flags: m, search: '^(\w+) (?<last>\w+)$', replace: '${last}, $1'}
  inputs: {text: "Zoë Ng\nAl Bo"}
  outputs: {text: "Ng, Zoë\nBo, Al"}
- {name: an empty search, inputs: {text: abc, replace: x}, outputs: {text: abc, replaced_any: false}}
- {name: a broken pattern, settings: {mode: regex, search: (}, error: {code: R6_CONFIG_INVALID, message: cannot be used}}
