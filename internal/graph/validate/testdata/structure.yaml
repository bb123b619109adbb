processors:
  t: {parameters: {in: {}, other: {}}, outputs: {out: {}, more: {}}}
  end: {capabilities: [is_terminal], parameters: {in: {}}, outputs: {out: {}}}
  orphan: {type: {executor_plugin: "absent:plugin"}}
cases:
  - name: a node needs an id, and is then found by its position
    covers: [R5.c]
    nodes: [{id: a, type: t}, {type: t}, {id: "", type: t}]
    problems: [R5_NODE_MISSING_ID node.1, R5_NODE_MISSING_ID node.2]

  - name: node ids are unique
    covers: [R2]
    nodes: [{id: a, type: t}, {id: a, type: t}, {id: A, type: t}]
    problems: [R2_NODE_DUPLICATE_ID node.a]

  - name: edge ids are present and unique
    covers: [R3]
    nodes: [{id: a, type: t}, {id: b, type: t}, {id: c, type: t}]
    edges: [{source: a, target: b}, {id: e, source: a, target: c}, {id: e, source: b, target: c}]
    problems: [R3_EDGE_MISSING_ID edge.0, R3_EDGE_DUPLICATE_ID edge.2]

  - name: an unknown type and a missing processor are one fault each
    covers: [R1.a, R1.b, R1.c, R9]
    nodes: [{id: a, type: ende}, {id: b, type: orphan}, {id: sticky}]
    edges: [a.x -> b.y]
    inputs: [{name: one, node_id: b, port: y}, {name: two, node_id: b, port: z}, {name: three, node_id: a, port: z}]
    problems:
      - R9_NODE_TYPE_UNKNOWN node.a | Node "a" has the unknown type "ende"
      - R1_PLUGIN_MISSING node.b | absent:plugin

  - name: a wired node with no type is pointed out
    nodes: [{id: a, type: t}, {id: b}]
    edges: [a.out -> b.in]
    problems: [warning NODE_WITHOUT_TYPE node.b]

  - name: each end of an edge must exist
    covers: [R8.a, R8.b, R8.c, EDGE-2]
    nodes: [{id: first, type: t}]
    edges: [frist.out -> first.in, first.out -> gone.in, {id: bare}]
    problems:
      - R8_EDGE_SOURCE_MISSING edge.0 | Did you mean "first"?
      - R8_EDGE_TARGET_MISSING edge.1
      - R8_EDGE_SOURCE_MISSING edge.2
      - R8_EDGE_TARGET_MISSING edge.2

  - name: no edge leads from a node to itself
    covers: [R12]
    nodes: [{id: a, type: t}]
    edges: [a.out -> a.in, gone.out -> gone.in]
    problems: [R12_EDGE_SELF edge.0, R8_EDGE_SOURCE_MISSING edge.1, R8_EDGE_TARGET_MISSING edge.1, R12_EDGE_SELF edge.1]

  - name: a repeated edge has the very same ends and handles
    covers: [R13]
    nodes: [{id: a, type: t}, {id: b, type: t}]
    edges:
      - a.more -> b.other
      - a.out -> b.in
      - {id: no handle, source: a, target: b, targetHandle: b-input-in}
      - {id: twin, source: a, sourceHandle: a-output-out, target: b, targetHandle: b-input-in}
      - {id: loose, source: a}
      - {id: loose too, source: a}
    problems: [R13_EDGE_PARALLEL_DUPLICATE edge.3 | position 1, R8_EDGE_TARGET_MISSING edge.4, R8_EDGE_TARGET_MISSING edge.5]

  - name: a mistyped edge type is refused, and a condition is only pointed out
    covers: [EDGE-5, EDGE-8]
    nodes: [{id: a, type: t}, {id: b, type: t}, {id: c, type: t}]
    edges:
      - {id: e0, source: a, target: b, data: {edgeType: loopbak, condition: ""}}
      - {id: e1, source: a, target: c, data: {edgeType: "", condition: x > 1}}
      - {id: e2, source: b, target: c, data: {edgeType: data, condition: null}}
    problems: ['R14_EDGE_TYPE_UNKNOWN edge.0 | "loopback"', warning EDGE_CONDITION_IGNORED edge.1]

  - name: each edge out of a terminal node is pointed out
    covers: [W-T]
    nodes: [{id: stop, type: end}, {id: a, type: t}]
    edges: [stop.out -> a.in, stop.out -> gone.in, gone.out -> stop.in]
    problems:
      - R8_EDGE_TARGET_MISSING edge.1
      - R8_EDGE_SOURCE_MISSING edge.2
      - warning TERMINAL_HAS_EDGE edge.0 | Node "stop" ends the run, so this edge never reaches "a"
      - warning TERMINAL_HAS_EDGE edge.1

  - name: a trigger brings no value to a data port
    nodes: [{id: a, type: t}, {id: b, type: t}]
    edges: [a.trigger -> b.in]
    problems: [warning EDGE_CARRIES_NOTHING edge.0]

  - name: what a document says of a type is not believed
    covers: [SCH-28, SCH-29]
    file:
      nodes:
        - {id: a, data: {metadata: {node_type_id: t, executor_plugin: "absent:plugin", outputs: [{id: error, exposedByDefault: true}]}}}
        - {id: b, data: {metadata: {node_type_id: orphan, executor_plugin: t}}}
      edges: [{id: e, source: a, sourceHandle: a-output-error, target: b}]
    problems: [R1_PLUGIN_MISSING node.b, R7_EDGE_SOURCE_NOT_EXPOSED edge.0]
