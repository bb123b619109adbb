- name: a query gives its first match
  covers: [LANG-23]
  settings: {path: "$.a[*].id"}
  inputs: {data: {a: [{id: 1}, {id: 2}]}}
  outputs: {data: 1, success: true, match_count: 2, is_jsonpath: true}
- name: or all of them
  covers: [LANG-23]
  settings: {path: "$.a[*].id", extract_all: true}
  inputs: {data: {a: [{id: 1}, {id: 2}]}}
  outputs: {data: [1, 2]}
- name: a filter's lone match stays in its list
  covers: [LANG-15]
  settings: {path: "$.a[?(@.id > 1)].id", extract_all: true}
  inputs: {data: '{"a": [{"id": 1}, {"id": 2}]}'}
  outputs: {data: [2], match_count: 1}
- name: a match that is a list is whole
  covers: [LANG-23]
  settings: {path: $.a}
  inputs: {data: {a: [1, 2]}}
  outputs: {data: [1, 2], match_count: 1}
- name: a path without a dollar is never unwrapped
  covers: [LANG-14, LANG-23]
  settings: {path: a}
  inputs: {data: {a: [1, 2]}}
  outputs: {data: [1, 2], is_jsonpath: false}
- name: nor is another engine's result, dollar or not
  covers: [LANG-23]
  settings: {path: $a, engine: property_path}
  inputs: {data: {$a: [1, 2]}}
  outputs: {data: [1, 2], is_jsonpath: true}
- name: nor is an expression's list
  covers: [LANG-1, LANG-23]
  settings: {path: "[a, a]", engine: expression_language}
  inputs: {data: {a: 1}}
  outputs: {data: [1, 1], is_jsonpath: false}
- name: a space may come before the dollar
  covers: [LANG-14, LANG-23]
  settings: {path: " $.a[*]"}
  inputs: {data: {a: [1, 2]}}
  outputs: {data: 1, is_jsonpath: true}
- name: only a trigger's mapping has literals
  covers: [LANG-18]
  settings: {path: "literal:a"}
  inputs: {data: {a: 1}}
  outputs: {data: null, success: false}
- name: an unknown engine is refused
  covers: [LANG-2]
  settings: {engine: lua}
  error: {code: R6_CONFIG_INVALID, message: '"engine"'}
- name: an empty path gives the data
  covers: [LANG-3]
  settings: {engine: twig}
  inputs: {data: {a: 1}}
  outputs: {data: {a: 1}, success: true, is_jsonpath: false, match_count: 0}
- name: no match gives the default
  covers: [LANG-9, LANG-24, LANG-29]
  settings: {path: $.b, default: none}
  inputs: {data: {a: 1}}
  outputs: {data: none, success: false, match_count: 0}
- name: no match is no error even with no default
  covers: [LANG-24, LANG-29]
  settings: {path: $.b}
  inputs: {data: {a: 1}}
  outputs: {data: null, success: false}
- name: a stored null gives the default too
  covers: [LANG-24]
  settings: {path: $.a, default: none}
  inputs: {data: {a: null}}
  outputs: {data: none, success: false}
- name: false is a result
  covers: [LANG-24]
  settings: {path: $.a, default: none}
  inputs: {data: {a: false}}
  outputs: {data: false, success: true}
- {name: so is zero, covers: [LANG-24], settings: {path: $.a, default: none}, inputs: {data: {a: 0}}, outputs: {data: 0, success: true}}
- {name: so is empty text, covers: [LANG-24], settings: {path: a, default: none}, inputs: {data: {a: ""}}, outputs: {data: "", success: true}}
- {name: so is an empty list, covers: [LANG-24], settings: {path: $.a, default: none}, inputs: {data: {a: []}}, outputs: {data: [], success: true}}
- name: a path without a dollar misses in silence
  covers: [LANG-9, LANG-22, LANG-24]
  settings: {path: a.b, default: none}
  inputs: {data: 7}
  outputs: {data: none, success: false}
- name: no match of all gives the default too
  covers: [LANG-9, LANG-24]
  settings: {path: "$.a[*]", extract_all: true, default: none}
  inputs: {data: {a: []}}
  outputs: {data: none, success: false}
- name: another engine's error fails the node
  covers: [LANG-22, LANG-29]
  settings: {path: a / 0, engine: expression_language, default: none}
  inputs: {data: {a: 1}}
  error: {code: expression_failed, message: "path \"a / 0\" (engine 'expression_language')"}
- name: an error is never the default
  covers: [LANG-22, LANG-29]
  settings: {default: none}
  inputs: {data: {}, path: "$.a["}
  error: {code: expression_failed, message: "path \"$.a[\" (engine 'jsonpath')"}
- name: a broken query is refused
  covers: [R11, LANG-9]
  settings: {path: "$.a["}
  error: {code: R11_EXPRESSION_INVALID, message: engine jsonpath}
- name: so is a broken property path
  covers: [R11, LANG-11]
  settings: {path: "a[", engine: property_path}
  error: {code: R11_EXPRESSION_INVALID, message: "column 2"}
- name: so is a broken expression
  covers: [R11]
  settings: {path: "1 +", engine: expression_language}
  error: {code: R11_EXPRESSION_INVALID, message: '"1 +" in "path" is not valid (engine expression_language)'}
- name: on a wire, that finds nothing
  covers: [LANG-8]
  settings: {engine: property_path}
  inputs: {data: {a: 1}, path: "a["}
  outputs: {data: null, success: false}
