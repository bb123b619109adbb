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
- name: so does a stored null
  covers: [LANG-24]
  settings: {path: $.a, default: none}
  inputs: {data: {a: null}}
  outputs: {data: none, success: false}
- name: false is a result
  covers: [LANG-24]
  settings: {path: $.a, default: none}
  inputs: {data: {a: false}}
  outputs: {data: false, success: true}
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
