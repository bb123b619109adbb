processors:
  t: {parameters: {in: {}, other: {}}, outputs: {out: {}, more: {}}}
  end: {capabilities: [is_terminal], parameters: {in: {}}, outputs: {out: {}}}
  orphan: {type: {executor_plugin: "absent:plugin"}}
  retired: {type: {enabled: false}}
  typed: {parameters: {count: {type: integer}, chat: {x-data-type: messages}}, outputs: {text: {type: string}, picture: {x-data-type: image}}}
cases:
  - name: a node needs an id, and is then found by its position
    covers: [R5.c]
    nodes: [{id: a, type: t}, {type: t}, {id: "", type: t}, {}, {id: "0", type: t}]
    problems: [R5_NODE_MISSING_ID node.1, R5_NODE_MISSING_ID node.2, R5_NODE_MISSING_ID node.3]

  - name: node ids are unique
    covers: [R2]
    nodes: [{id: a, type: t}, {id: a, type: t}, {id: A, type: t}, {id: b}, {id: a, type: end}, {id: b}]
    problems: [R2_NODE_DUPLICATE_ID node.a, R2_NODE_DUPLICATE_ID node.a, R2_NODE_DUPLICATE_ID node.b]

  - name: edge ids are present and unique
    covers: [R3]
    nodes: [{id: a, type: t}, {id: b, type: t}, {id: c, type: t}]
    edges:
      - {source: a, target: b}
      - {id: e, source: a, target: c}
      - {id: e, source: b, target: c}
      - {id: "", source: b, target: a}
      - {id: E, source: c, target: a}
      - {id: e, source: c, target: b}
    problems: [R3_EDGE_MISSING_ID edge.0, R3_EDGE_DUPLICATE_ID edge.2, R3_EDGE_MISSING_ID edge.3, R3_EDGE_DUPLICATE_ID edge.5]

  - name: an unknown type and a missing processor are one fault each
    covers: [R1.a, R1.b, R1.c, R9]
    nodes: [{id: a, type: ende}, {id: b, type: orphan}, {id: sticky}]
    edges: [a.x -> b.y]
    inputs: [{name: one, node_id: b, port: y}, {name: two, node_id: b, port: z}, {name: three, node_id: a, port: z}]
    problems:
      - R9_NODE_TYPE_UNKNOWN node.a | Node "a" has the unknown type "ende"
      - R1_PLUGIN_MISSING node.b | absent:plugin

  - name: each node is told of its own type, whatever its ports are used for, and a disabled type still exists
    covers: [R1.a, R1.b, R1.c, R9]
    nodes: [{id: a, type: orphan}, {id: b, type: orphan}, {id: c, type: gone}, {id: d, type: gone}, {id: e, type: retired}]
    edges: [a.error -> c.loop_back, d.error -> b.loop_back]
    outputs: [{name: one, node_id: a, port: x}, {name: two, node_id: a, port: error}, {name: three, node_id: c, port: x}]
    problems: [R1_PLUGIN_MISSING node.a, R1_PLUGIN_MISSING node.b, R9_NODE_TYPE_UNKNOWN node.c, R9_NODE_TYPE_UNKNOWN node.d]

  - name: a wired node with no type is pointed out
    covers: [R1.b, R9, CMP-3]
    nodes: [{id: a, type: t}, {id: b}]
    edges: [a.out -> b.in]
    problems: [warning NODE_WITHOUT_TYPE node.b]

  - name: each end of an edge must exist
    covers: [R8.a, R8.b, R8.c, EDGE-2, R12]
    nodes: [{id: first, type: t}]
    edges: [frist.out -> first.in, first.out -> gone.in, {id: bare}]
    problems:
      - R8_EDGE_SOURCE_MISSING edge.0 | Did you mean "first"?
      - R8_EDGE_TARGET_MISSING edge.1
      - R8_EDGE_SOURCE_MISSING edge.2
      - R8_EDGE_TARGET_MISSING edge.2

  - name: an empty end is a missing one, even beside a node with no id, and a handle does not stand in for it
    covers: [R8.a, R8.b, R8.c, EDGE-2, R13]
    nodes: [{id: a, type: t}, {type: t}]
    edges:
      - {id: e0, target: a, sourceHandle: a-output-out}
      - {id: e1, source: "", target: a, sourceHandle: a-output-out}
      - {id: e2, source: a, target: "", targetHandle: a-input-in}
      - here.out -> there.in
    problems:
      - R5_NODE_MISSING_ID node.1
      - R8_EDGE_SOURCE_MISSING edge.0
      - R8_EDGE_SOURCE_MISSING edge.1
      - R8_EDGE_TARGET_MISSING edge.2
      - R8_EDGE_SOURCE_MISSING edge.3
      - R8_EDGE_TARGET_MISSING edge.3

  - name: no edge leads from a node to itself
    covers: [R12]
    nodes: [{id: a, type: t}]
    edges: [a.out -> a.in, gone.out -> gone.in]
    problems: [R12_EDGE_SELF edge.0, R8_EDGE_SOURCE_MISSING edge.1, R8_EDGE_TARGET_MISSING edge.1, R12_EDGE_SELF edge.1]

  - name: no kind of handle excuses an edge from a node to itself
    covers: [R12]
    nodes: [{id: a, type: t, config: {ports: {inputs: [{id: loop_back, exposed: true}]}}}]
    edges: [a.out -> a.loop_back, a.trigger -> a.trigger, {id: bare, source: a, target: a}, {id: tool, source: a, sourceHandle: x, target: a, data: {edgeType: tool_availability}}]
    problems: [R12_EDGE_SELF edge.0, R12_EDGE_SELF edge.1, R12_EDGE_SELF edge.2, R12_EDGE_SELF edge.3]

  - name: edges differ if any one of their ends or handles does, as written
    covers: [R13]
    nodes: [{id: a, type: t}, {id: b, type: t}, {id: c, type: t}]
    edges:
      - a.out -> b.in
      - a.out -> b.other
      - a.more -> b.in
      - {id: e3, source: a, sourceHandle: old-output-out, target: b, targetHandle: b-input-in}
      - {id: e4, source: a, sourceHandle: a-output-out, target: b, targetHandle: old-input-in}
      - {id: e5, source: a, sourceHandle: a-output-out, target: b}
      - {id: e6, source: a, target: b}
      - {id: e7, source: a, target: c}
      - {id: e8, source: c, target: b}
      - {id: e9, source: b, target: a}
      - {id: e10, source: a, target: b, data: {edgeType: data}}
      - {id: e11, source: a, target: b}
      - {id: e12, source: a, target: gone}
      - {id: e13, source: a, target: gone}
    problems:
      - R13_EDGE_PARALLEL_DUPLICATE edge.10 | position 6
      - R13_EDGE_PARALLEL_DUPLICATE edge.11 | position 6
      - R13_EDGE_PARALLEL_DUPLICATE edge.13 | position 12
      - R8_EDGE_TARGET_MISSING edge.12
      - R8_EDGE_TARGET_MISSING edge.13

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
    covers: [EDGE-5, EDGE-8, SG-9]
    nodes: [{id: a, type: t}, {id: b, type: t}, {id: c, type: t}]
    edges:
      - {id: e0, source: a, target: b, data: {edgeType: loopbak, condition: ""}}
      - {id: e1, source: a, target: c, data: {edgeType: "", condition: x > 1}}
      - {id: e2, source: b, target: c, data: {edgeType: data, condition: null}}
    problems: ['R14_EDGE_TYPE_UNKNOWN edge.0 | "loopback"', warning EDGE_CONDITION_IGNORED edge.1]

  - name: each condition is pointed out, on an edge back too
    covers: [EDGE-8, SG-9]
    nodes: [{id: a, type: t, config: {ports: {inputs: [{id: loop_back, exposed: true}]}}}, {id: b, type: t}, {id: c, type: t}]
    edges:
      - a.out -> b.in
      - {id: back, source: b, target: a, targetHandle: a-input-loop_back, data: {condition: x > 1}}
      - {id: onward, source: b, target: c, data: {condition: x <= 1}}
    problems: [warning EDGE_CONDITION_IGNORED edge.1, warning EDGE_CONDITION_IGNORED edge.2]

  - name: each known edge type is taken, and a type or a condition that is no text says nothing
    covers: [EDGE-5, EDGE-8]
    nodes: [{id: a, type: t}, {id: b, type: t}]
    edges:
      - {id: e0, source: a, target: b, sourceHandle: s0, data: {edgeType: trigger, condition: true}}
      - {id: e1, source: a, target: b, sourceHandle: s1, data: {edgeType: error, condition: 1}}
      - {id: e2, source: a, target: b, sourceHandle: s2, data: {edgeType: loopback, condition: [x]}}
      - {id: e3, source: a, target: b, sourceHandle: s3, data: {edgeType: tool_availability}}
      - {id: e4, source: a, target: b, sourceHandle: s4, data: {edgeType: agent_result}}
      - {id: e5, source: a, target: b, sourceHandle: s5, data: {edgeType: 7}}

  - name: a save does not compare the lanes at an edge's ends
    covers: [SCH-38, SCH-39, SCH-43]
    nodes: [{id: a, type: typed}, {id: b, type: typed}]
    edges: [a.text -> b.count, a.picture -> b.chat, a.text -> b.trigger]

  - name: an edge of any kind out of a terminal node is pointed out, and none into it
    covers: [W-T]
    nodes: [{id: stop, type: end, config: {ports: {outputs: [{id: error, exposed: true}]}}}, {id: a, type: t}, {id: b, type: t}, {id: idle, type: end}]
    edges: [a.out -> stop.in, stop.out -> b.trigger, stop.error -> b.in, {id: bare, source: stop, target: b}]
    problems: [warning TERMINAL_HAS_EDGE edge.1, warning TERMINAL_HAS_EDGE edge.2, warning TERMINAL_HAS_EDGE edge.3]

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
    covers: [SCH-28, SCH-29, CMP-2, R1.a]
    file:
      nodes:
        - {id: a, data: {metadata: {node_type_id: t, executor_plugin: "absent:plugin", outputs: [{id: error, exposedByDefault: true}]}}}
        - {id: b, data: {metadata: {node_type_id: orphan, executor_plugin: t}}}
      edges: [{id: e, source: a, sourceHandle: a-output-error, target: b}]
    problems: [R1_PLUGIN_MISSING node.b, R7_EDGE_SOURCE_NOT_EXPOSED edge.0]
