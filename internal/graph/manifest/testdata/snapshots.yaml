processors:
  t:
    parameters:
      text: {type: string, title: Text, description: From the node., examples: [node], required: true}
      shy: {type: integer, x-exposed-by-default: false}
      chat: {type: array, x-data-type: messages}
      odd: {type: object, x-data-type: unheard_of}
      dynamicInputs: {}
    outputs: {out: {type: boolean, title: Out}}
cases:
  - name: only declared entries are published, hidden or not, and the entry says what is required
    covers: [MAN-1, MAN-2, SCH-40, MAN-21]
    nodes: &one [{id: n, type: t}]
    inputs: [{name: a, node_id: n, port: text}, {name: b, node_id: n, port: shy, required: true}]
    stores:
      schema_version: 1.0.0
      parameter_schema: {type: object, properties: {a: {type: string, x-data-type: string}, b: {type: integer, x-data-type: number}}, required: [b]}
      output_schema: null

  - name: only the contract's keywords are kept, at every depth
    covers: [MAN-5]
    processors:
      t:
        parameters:
          p:
            type: array
            title: Gone
            minItems: 1
            x-group: general
            items:
              type: object
              description: Gone
              required: [title]
              properties:
                title: {type: string, enum: [a], format: email, default: a, minLength: 1, maxLength: 2, pattern: a, examples: [gone], x-data-type: email}
                n: {minimum: 1, maximum: 2, multipleOf: 1}
    nodes: *one
    inputs: [{name: p, node_id: n, port: p}]
    stores:
      schema_version: 1.0.0
      output_schema: null
      parameter_schema:
        type: object
        properties:
          p:
            type: array
            x-data-type: array
            items:
              type: object
              required: [title]
              properties:
                title: {type: string, enum: [a], format: email, default: a, minLength: 1, maxLength: 2, pattern: a}
                n: {minimum: 1, maximum: 2}

  - name: the author's notes on inputs are stored, and the node's are added when asked for
    covers: [MAN-2, MAN-5, MAN-6]
    nodes: *one
    inputs: [{name: a, node_id: n, port: text, title: Mine, description: "", examples: []}]
    outputs: [{name: b, node_id: n, port: out, title: Ignored, required: true}]
    stores:
      schema_version: 1.0.0
      parameter_schema: {type: object, properties: {a: {type: string, x-data-type: string, title: Mine}}}
      output_schema: {type: object, properties: {b: {type: boolean, x-data-type: boolean}}}
    annotated:
      schema_version: 1.0.0
      parameter_schema: {type: object, properties: {a: {type: string, x-data-type: string, title: Mine, description: From the node., examples: [node]}}}
      output_schema: {type: object, properties: {b: {type: boolean, x-data-type: boolean, title: Out}}}

  - name: each of the author's notes beats the node's, and an empty one does not
    covers: [MAN-2, MAN-6]
    nodes: *one
    inputs: [{name: a, node_id: n, port: text, title: "", description: Mine, examples: [mine], required: false}]
    outputs: [{name: b, node_id: n, port: out, description: Ignored, examples: [ignored]}]
    stores:
      schema_version: 1.0.0
      parameter_schema: {type: object, properties: {a: {type: string, x-data-type: string, description: Mine, examples: [mine]}}}
      output_schema: {type: object, properties: {b: {type: boolean, x-data-type: boolean}}}
    annotated:
      schema_version: 1.0.0
      parameter_schema: {type: object, properties: {a: {type: string, x-data-type: string, title: Text, description: Mine, examples: [mine]}}}
      output_schema: {type: object, properties: {b: {type: boolean, x-data-type: boolean, title: Out}}}

  - name: a scalar default is kept, and none that holds an object or sits in one
    covers: [MAN-7]
    processors: {t: {outputs: {a: {default: false}, b: {default: ""}, c: {default: {k: [1]}}, d: {default: [1, {k: v}]}}}}
    nodes: *one
    outputs: [{name: a, node_id: n, port: a}, {name: b, node_id: n, port: b}, {name: c, node_id: n, port: c}, {name: d, node_id: n, port: d}]
    stores:
      schema_version: 1.0.0
      parameter_schema: null
      output_schema:
        type: object
        properties: {a: {default: false, x-data-type: mixed}, b: {default: "", x-data-type: mixed}, c: {x-data-type: mixed}, d: {x-data-type: mixed}}
    logs: ['"c"', '"d"']

  - name: a default is kept if it is flat
    covers: [MAN-7]
    processors:
      t:
        outputs: {a: {default: null}, b: {default: []}, c: {default: [1, null]}, d: {default: {k: v}}, e: {default: {}}, f: {default: [[1]], minimum: 1}}
    nodes: *one
    outputs:
      - {name: a, node_id: n, port: a}
      - {name: b, node_id: n, port: b}
      - {name: c, node_id: n, port: c}
      - {name: d, node_id: n, port: d}
      - {name: e, node_id: n, port: e}
      - {name: f, node_id: n, port: f}
    stores:
      schema_version: 1.0.0
      parameter_schema: null
      output_schema:
        type: object
        properties:
          a: {default: null, x-data-type: mixed}
          b: {default: [], x-data-type: mixed}
          c: {default: [1, null], x-data-type: mixed}
          d: {default: {k: v}, x-data-type: mixed}
          e: {x-data-type: mixed}
          f: {minimum: 1, x-data-type: mixed}
    logs: ['"e" of workflow "case": its default', '"f"']

  - name: an entry that names nothing is logged, and a malformed one is not
    covers: [MAN-8]
    nodes: [{id: n, type: t}, {id: lost, type: gone}]
    inputs:
      - {name: a, node_id: gone, port: text}
      - {name: b, node_id: lost, port: text}
      - {name: c, node_id: n, port: gone}
      - {node_id: n, port: text}
      - {name: e, node_id: n}
    stores: {schema_version: 1.0.0, parameter_schema: {type: object, properties: {}}, output_schema: null}
    logs: ['"a"', '"b"', '"c"']

  - name: an entry that is left out is not required, and costs the others nothing
    covers: [MAN-8]
    nodes: *one
    inputs: [{name: a, node_id: n, port: out, required: true}, {name: b, port: text}, {name: c, node_id: n, port: text}]
    outputs: [{name: d, node_id: n, port: text}, {name: e}, {name: f, node_id: n, port: out}]
    stores:
      schema_version: 1.0.0
      parameter_schema: {type: object, properties: {c: {type: string, x-data-type: string}}}
      output_schema: {type: object, properties: {f: {type: boolean, x-data-type: boolean}}}
    logs: ['"a"', '"d"']

  - name: a dynamic port and an input for tags are published, with no type
    covers: [DYN-6]
    nodes: [{id: n, type: t, config: {dynamicInputs: [{name: mine, dataType: number}]}}]
    inputs: [{name: a, node_id: n, port: mine}, {name: b}]
    stores: {schema_version: 1.0.0, parameter_schema: {type: object, properties: {a: {x-data-type: number}, b: {x-data-type: mixed}}}, output_schema: null}

  - name: the interface has each port's lane, and its structure apart
    covers: [MAN-20, MAN-21, SCH-10, SCH-42]
    nodes: *one
    inputs: [{name: a, node_id: n, port: chat, title: Chat, description: So far, examples: [[]], required: true}, {name: b, node_id: n, port: odd}]
    outputs: [{name: c, node_id: n, port: error, title: Ignored}]
    interface:
      inputs:
        - {id: a, dataType: messages, schema: {type: array}, bindings: [{nodeId: n, portId: chat}], name: Chat, description: So far, examples: [[]], required: true}
        - {id: b, dataType: json, schema: {type: object}, bindings: [{nodeId: n, portId: odd}]}
      outputs: [{id: c, dataType: error, schema: {type: object}, bindings: [{nodeId: n, portId: error}]}]

  - name: the lane is the one that was published, and the schema keeps its constraints
    covers: [MAN-21]
    kept: true
    file:
      nodes: [{id: n, data: {metadata: {node_type_id: t}}}]
      input_ports: [{name: a, node_id: n, port: chat}]
      parameter_schema: {properties: {a: {type: string, x-data-type: email, enum: [x], maxLength: 5, title: Gone, description: Gone, examples: [x]}}}
    interface:
      inputs: [{id: a, dataType: email, schema: {type: string, enum: [x], maxLength: 5}, bindings: [{nodeId: n, portId: chat}]}]
      outputs: []

  - name: the interface reads the snapshot, even one with no lanes, and never the client or the live type
    covers: [MAN-20, MAN-21, SCH-35]
    kept: true
    file:
      nodes: [{id: n, data: {metadata: {node_type_id: t}}}]
      interface:
        inputs:
          - {id: a, dataType: image, schema: {type: string}, defaultValue: 1, bindings: [{nodeId: n, portId: chat}]}
          - {id: b, bindings: [{nodeId: n, portId: text}]}
      parameter_schema: {properties: {a: {type: array, required: true}}}
    interface:
      inputs:
        - {id: a, dataType: array, schema: {type: array}, bindings: [{nodeId: n, portId: chat}]}
        - {id: b, dataType: mixed, bindings: [{nodeId: n, portId: text}]}
      outputs: []
