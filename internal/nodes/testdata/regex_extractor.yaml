- name: the first match, with its groups
  settings: {pattern: '(?<key>\w)=(\d)?'}
  inputs: {text: a= b=2}
  outputs: {matches: [a=, a, null], named: {key: a}, total_matches: 1}
- name: every match
  settings: {pattern: /(a)/, flags: i, matchAll: true}
  inputs: {text: /a/ a /A/}
  outputs: {matches: [[/a/, a], [/A/, A]], total_matches: 2}
- {name: no match, settings: {pattern: x}, inputs: {text: a}, outputs: {matches: [], named: null, total_matches: 0}}
- {name: an unknown flag, settings: {pattern: x, flags: g}, error: {code: R6_CONFIG_INVALID, message: unknown flag}}
- {name: a broken pattern on a wire, inputs: {pattern: (}, error: {code: invalid_pattern, message: not valid}}
