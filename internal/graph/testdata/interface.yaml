processors:
  t: {capabilities: [resolves_flow_tags], parameters: {a: {}, b: {}}}
cases:
  - name: a caller reaches declared names alone, even where one is a node's id
    covers: [MAN-1, MAN-10, MAN-11, MAN-12, MAN-13]
    nodes: [{id: n, type: t}, {id: m, type: t}]
    inputs: [{name: m, node_id: n, port: a}]
    given: {m: {b: 1}}
    results: {n: {got: {a: {b: 1}, b: null}}, m: {got: {a: null, b: null}}}
    launches:
      - {given: {n: {b: 1}}, refused: '"n" is not an input of workflow "case". Known inputs: m.'}
      - {given: {b: 1}, refused: '"b" is not an input of workflow "case". Known inputs: m.'}

  - name: a workflow with no inputs says so
    covers: [MAN-15]
    nodes: [{id: n, type: t}]
    launches: [{given: {a: 1}, refused: '"a" is not an input of workflow "case". This workflow accepts no inputs.'}]

  - name: the first stage that fails is reported, and the snapshot may require an input too
    covers: [MAN-15]
    processors: {t: {parameters: {a: {type: integer}, b: {}}}}
    file:
      id: staged
      nodes: [{id: n, data: {metadata: {node_type_id: t}}}]
      input_ports: [{name: x, node_id: n, port: a, required: true}, {name: y, node_id: n, port: b}]
      parameter_schema: {required: [y]}
    given: {x: 1, y: null}
    launches:
      - {given: {x: no, z: 1}, refused: '"z" is not an input of workflow "staged". Known inputs: x, y.'}
      - {given: {x: no}, refused: 'The input "y" is required. Known inputs: x, y.'}
      - {given: {y: 1}, refused: 'The input "x" is required. Known inputs: x, y.'}
      - {given: {}, refused: 'The input "x" is required; the input "y" is required. Known inputs: x, y.'}
      - {given: {x: no, y: 1}, refused: 'The input "x" must be a whole number, not text. Known inputs: x, y.'}

  - name: a launch checks type and enum alone
    covers: [MAN-16, SCH-40, SCH-35]
    processors:
      t: {parameters: {a: {type: integer, minimum: 5}, b: {enum: [1, null]}, c: {type: object, properties: {k: {type: string}}}, d: {x-data-type: string}}}
    nodes: [{id: n, type: t}]
    inputs: [{name: a, node_id: n, port: a}, {name: b, node_id: n, port: b}, {name: c, node_id: n, port: c}, {name: d, node_id: n, port: d}]
    launches:
      - given: {a: 0, b: null, c: {k: 1}, d: [null]}
      - given: {d: null}
      - given: {a: "7", b: "1"}
        refused: 'The input "a" must be a whole number, not text; the input "b" must be one of 1, null. Known inputs: a, b, c, d.'

  - name: a port with no type takes any value whatever its lane, as does a dynamic one, and each type takes only its own
    covers: [SCH-35, SCH-40, DYN-2]
    processors:
      t:
        parameters:
          {a: {}, b: {x-data-type: mixed}, c: {x-data-type: any}, d: {x-data-type: trigger}, e: {x-data-type: tool}, dynamicInputs: {},
           text: {type: string}, list: {type: array}, map: {type: object}, flag: {type: boolean}, either: {type: [string, number]}}
    nodes: [{id: n, type: t, config: {dynamicInputs: [{name: f, dataType: number}]}}]
    inputs:
      - {name: a, node_id: n, port: a}
      - {name: b, node_id: n, port: b}
      - {name: c, node_id: n, port: c}
      - {name: d, node_id: n, port: d}
      - {name: e, node_id: n, port: e}
      - {name: f, node_id: n, port: f}
      - {name: g, node_id: n, port: text}
      - {name: h, node_id: n, port: list}
      - {name: i, node_id: n, port: map}
      - {name: j, node_id: n, port: flag}
      - {name: k, node_id: n, port: either}
    launches:
      - given: {a: [1], b: [1], c: [1], d: [1], e: [1], f: [1], g: x, h: [1], i: {k: 1}, j: false, k: 1.5}
      - given: {a: null, b: {k: 1}, c: null, d: {k: 1}, e: null, f: x, k: x}
      - given: {g: 1, h: x, i: [1], j: 0, k: true}
        refused: >-
          The input "g" must be text, not a whole number; the input "h" must be a list, not text; the input "i" must be an object, not a list;
          the input "j" must be true or false, not a whole number; the input "k" must be text or a number, not true or false.
          Known inputs: a, b, c, d, e, f, g, h, i, j, k.

  - name: no limit, pattern or item is checked, and no type is coerced
    covers: [MAN-16]
    processors:
      t:
        parameters:
          a: {type: string, minLength: 2, maxLength: 3, pattern: ^x, format: email}
          b: {type: number, maximum: 1}
          c: {type: array, items: {type: string}}
          d: {type: object, required: [k]}
          e: {type: boolean}
          f: {type: string, enum: [x]}
          g: {type: [string, "null"]}
    nodes: [{id: n, type: t}]
    inputs:
      - {name: a, node_id: n, port: a}
      - {name: b, node_id: n, port: b}
      - {name: c, node_id: n, port: c}
      - {name: d, node_id: n, port: d}
      - {name: e, node_id: n, port: e}
      - {name: f, node_id: n, port: f}
      - {name: g, node_id: n, port: g}
    launches:
      - given: {a: y, b: 2, c: [1], d: {}, e: false, f: x, g: null}
      - given: {a: far too long, b: 2.5, g: text}
      - given: {a: 1, b: "1", c: {k: 1}, d: [1], e: 1, f: X, g: 1}
        refused: 'The input "a" must be text, not a whole number; the input "b" must be a number, not text; the input "c" must be a list, not an object;
          the input "d" must be an object, not a list; the input "e" must be true or false, not a whole number; the input "f" must be one of "x";
          the input "g" must be text or null, not a whole number. Known inputs: a, b, c, d, e, f, g.'

  - name: an input with no port is no fault of the caller, and reaches tags alone
    covers: [MAN-14]
    nodes: [{id: n, type: t, config: {a: "{{ inputs.b }}"}}]
    inputs: [{name: b}]
    given: {b: [1]}
    results: {n: {got: {a: [1], b: null}}}

  - name: a null output was produced, and an absent one is pointed out
    covers: [MAN-17]
    processors: {t: {parameters: {emit: {}}, outputs: {a: {}, b: {}, c: {}}}}
    nodes: [{id: n, type: t, config: {emit: {a: 1, b: null}}}]
    outputs: [{name: x, node_id: n, port: a}, {name: y, node_id: n, port: b}, {name: z, node_id: n, port: c}]
    returns: {x: 1, y: null}
    warnings: ['"z"']
