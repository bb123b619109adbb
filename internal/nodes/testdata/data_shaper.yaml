- name: shapes nest and repeat
  settings: {mapping: {who: {name: user.name}, skus: {_source: lines, _each: {id: sku}}, none: {_source: gone, _each: sku}, pair: [user.name, 5]}}
  inputs: {data: {user: {name: Ada}, lines: [{sku: a}, {sku: b}]}}
  outputs: {data: {who: {name: Ada}, skus: [{id: a}, {id: b}], none: [], pair: [Ada, 5]}, valid: true, errors: []}
- name: constants count, and a path that finds nothing does not
  covers: [LANG-25, R11]
  settings: {mapping: {a: _NULL_, b: _EMPTY_ARRAY_, c: _EMPTY_OBJECT_, d: "_LITERAL: x[", e: gone}}
  inputs: {data: {}}
  outputs: {data: {a: null, b: [], c: {}, d: " x[", e: null}, mappedFields: 4}
- name: no engine sees a constant
  covers: [LANG-25]
  settings: {engine: expression_language, mapping: {a: _NULL_, b: _EMPTY_ARRAY_, c: _EMPTY_OBJECT_, d: "_LITERAL:_NOW_", e: "_LITERAL:", f: "false", g: "null"}}
  inputs: {data: {}}
  outputs: {data: {a: null, b: [], c: {}, d: _NOW_, e: "", f: false, g: null}, mappedFields: 6}
- name: an unknown engine is refused
  covers: [LANG-2]
  settings: {engine: lua}
  error: {code: R6_CONFIG_INVALID, message: '"engine"'}
- name: an error in an item fails the whole
  covers: [LANG-25, LANG-29]
  settings: {engine: expression_language, mapping: {a: {_source: rows, _each: {b: 1 / n}}}}
  inputs: {data: {rows: [{n: 1}, {n: 0}]}}
  error: {code: expression_failed, message: 'Data Shaper source "1 / n"'}
- name: the present is in ATOM's form
  covers: [LANG-25]
  settings: {mapping: {at: _NOW_}, schema: {properties: {at: {type: string, pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00$'}}}}
  outputs: {valid: true, mappedFields: 1}
- name: an error names its source and engine
  covers: [LANG-25, LANG-29]
  settings: {engine: expression_language, mapping: {a: 1 / 0}}
  error: {code: expression_failed, message: "Data Shaper source \"1 / 0\" (engine 'expression_language')"}
- name: a nested source is checked
  covers: [R11]
  settings: {mapping: {a: {_source: list, _each: {b: "x["}}}}
  error: {code: R11_EXPRESSION_INVALID, message: a._each.b}
- name: so is the source of a list
  covers: [R11]
  settings: {mapping: {a: {_source: "x[", _each: b}}}
  error: {code: R11_EXPRESSION_INVALID, message: a._source}
- name: so is a plain field, by the node's own engine
  covers: [R11]
  settings: {engine: expression_language, mapping: {a: "1", b: 1 +}}
  error: {code: R11_EXPRESSION_INVALID, message: '"1 +" in the field "b" of "mapping" is not valid (engine expression_language)'}
- name: a key beside _source would be lost
  settings: {mapping: {a: {_source: list, each: x}}}
  error: {code: R6_CONFIG_INVALID, message: "_source, each"}
- name: a source must be a list
  settings: {mapping: {_source: a, _each: b}}
  inputs: {data: {a: 1}}
  error: {code: invalid_parameter, message: must give a list}
- name: soft validation reports
  settings: {schema: {properties: {a: {type: string}}}}
  inputs: {data: {a: 1}}
  outputs: {data: {a: 1}, valid: false, errors: ["at '/a': got number, want string"]}
- name: strict validation fails
  settings: {schema: {required: [b]}, validationMode: strict}
  inputs: {data: {a: 1}}
  error: {code: schema_mismatch, message: "'b'"}
- name: a schema refers to nothing outside itself
  settings: {schema: {$ref: other.json}}
  error: {code: R6_CONFIG_INVALID, message: not a valid JSON Schema}
