processors:
  t:
    parameters: {in: {}, shy: {x-exposed-by-default: false}, fixed: {connectable: false}}
    outputs: {out: {}, shy: {x-exposed-by-default: false}, withheld: {exposed: false}}
  dynamic:
    parameters: {dynamicInputs: {type: array}, dynamicOutputs: {type: array}, branches: {type: array}, in: {}}
    outputs: {out: {}}
  looper: {parameters: {loop_back: {}}, outputs: {out: {}}}
  orphan: {type: {executor_plugin: absent}}
cases:
  - name: an edge may not use a hidden port
    covers: [R7.a, R7.b, EXPO-4]
    nodes: [{id: a, type: t}, {id: b, type: t}]
    edges: [a.out -> b.in, a.out -> b.shy, a.error -> b.in]
    problems: [R7_EDGE_TARGET_NOT_EXPOSED edge.1, R7_EDGE_SOURCE_NOT_EXPOSED edge.2]

  - name: a node's own word on a port beats its type's, side by side
    covers: [R7.c, EXPO-2, EXPO-3]
    nodes:
      - {id: a, type: t, config: {ports: {inputs: [{id: shy, exposed: true}], outputs: [{id: error, exposed: true}, {id: out, exposed: false}]}}}
      - {id: b, type: t, config: {ports: {inputs: [{id: in, displayOrder: 3}, {id: shy}, {id: shy, exposed: true}], outputs: [{id: in, exposed: false}]}}}
    edges: [a.error -> b.shy, a.out -> b.in, a.shy -> b.in]
    problems: [R7_EDGE_SOURCE_NOT_EXPOSED edge.1, R7_EDGE_SOURCE_NOT_EXPOSED edge.2]

  - name: a port that the type does not declare blocks no save
    covers: [R7.d, DYN-6]
    nodes:
      - {id: a, type: t}
      - {id: b, type: dynamic, config: {dynamicInputs: [{name: mine}], ports: {inputs: [{id: mine, exposed: false}]}}}
    edges: [a.out -> b.mine, a.withheld -> b.nowhere]
    problems: [warning R7_EDGE_PORT_MISSING edge.1, warning R7_EDGE_PORT_MISSING edge.1]

  - name: one end is checked even if the other cannot be
    covers: [R7.e/f]
    nodes: [{id: a, type: t}, {id: unknown, type: gone}, {id: lost, type: orphan}]
    edges:
      - gone.error -> a.shy
      - {id: garbled, source: a, sourceHandle: error, target: unknown, targetHandle: unknown-input-loop_back}
      - lost.error -> a.shy
    problems:
      - R9_NODE_TYPE_UNKNOWN node.unknown
      - R1_PLUGIN_MISSING node.lost
      - R8_EDGE_SOURCE_MISSING edge.0
      - R7_EDGE_TARGET_NOT_EXPOSED edge.0
      - R7_EDGE_TARGET_NOT_EXPOSED edge.2

  - name: a save refuses an edge into a hidden loop_back
    covers: [SCH-32]
    nodes: &loops [{id: a, type: t}, {id: b, type: t, config: {ports: {inputs: [{id: loop_back, exposed: false}]}}}, {id: c, type: looper}]
    edges: &loopbacks [c.out -> a.loop_back, c.out -> b.loop_back, a.out -> c.loop_back]
    problems: [R7_EDGE_TARGET_NOT_EXPOSED edge.0, R7_EDGE_TARGET_NOT_EXPOSED edge.1]

  - name: loading exposes it, where it was hidden
    covers: [EXPO-19]
    load: true
    nodes: *loops
    edges: *loopbacks
    problems: [warning REPAIRED edge.0, warning REPAIRED edge.1]

  - name: the names of dynamic ports
    covers: [DYN-3]
    nodes:
      - id: a
        type: dynamic
        config:
          dynamicInputs: [{name: Fine_1}, {name: 1st}, {name: __x}, {name: "port\n"}, {name: trigger}, {name: ""}, {name: 5}, text]
          dynamicOutputs: [{name: Fine_1}]
    problems:
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | "1st"
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | "__x"
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | "port\n"
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | reserved
      - R6_CONFIG_INVALID node.a.config.dynamicOutputs | two ports called "Fine_1"

  - name: a dynamic port that a declared one shadows is pointed out
    nodes: [{id: a, type: dynamic, config: {dynamicInputs: [{name: in}], dynamicOutputs: [{name: out}]}}]
    problems: [warning DYNAMIC_PORT_SHADOWED node.a.config.dynamicInputs, warning DYNAMIC_PORT_SHADOWED node.a.config.dynamicOutputs]

  - name: the form of an interface's names
    covers: [R4.a]
    nodes: [{id: a, type: t}]
    inputs: [{name: ok_name-1, node_id: a, port: in}, {name: Url, node_id: a, port: none}, {node_id: a, port: in}, {name: "", node_id: a, port: in}]
    outputs: [{name: "x\n", node_id: a, port: out}]
    problems:
      - R4_NAME_FORMAT schema.input.1
      - R4_PORT_MISSING schema.input.1
      - R4_NAME_FORMAT schema.input.2
      - R4_NAME_FORMAT schema.input.3
      - R4_NAME_DUPLICATE schema.input.3
      - R4_NAME_FORMAT schema.output.0

  - name: names are unique on each side, and one is reserved
    covers: [R4.b, R4.e]
    nodes: [{id: a, type: t}]
    inputs: [{name: x, node_id: a, port: in}, {name: __interrupt_id__, node_id: a, port: in}]
    outputs: [{name: x, node_id: a, port: out}, {name: x, node_id: a, port: out}, {name: __interrupt_id__, node_id: a, port: out}]
    problems: [R4_NAME_RESERVED schema.input.1, R4_NAME_DUPLICATE schema.output.1, R4_NAME_RESERVED schema.output.2]

  - name: an entry's node exists
    covers: [R4.c, MAN-14]
    inputs: [{name: x, node_id: gone, port: none}, {name: unread}]
    outputs: [{name: y, port: out}]
    problems: [R4_NODE_MISSING schema.input.0, R4_NODE_MISSING schema.input.1, R4_NODE_MISSING schema.output.0]

  - name: an entry's port is on its side and carries a value
    covers: [R4.d, DYN-6]
    nodes: [{id: a, type: t}, {id: b, type: dynamic, config: {dynamicInputs: [{name: mine}], branches: [{name: "yes"}]}}, {id: sticky}]
    inputs:
      - {name: a, node_id: a, port: out}
      - {name: b, node_id: a, port: fixed}
      - {name: c, node_id: a, port: trigger}
      - {name: d, node_id: b, port: mine}
      - {name: E, node_id: sticky, port: any}
    outputs: [{name: a, node_id: a, port: in}, {name: b, node_id: b, port: "yes"}, {name: c, node_id: a, port: withheld}]
    problems:
      - R4_PORT_MISSING schema.input.0
      - R4_PORT_MISSING schema.input.1 | It is a setting
      - R4_PORT_MISSING schema.input.2
      - R4_NAME_FORMAT schema.input.4
      - R4_PORT_MISSING schema.output.0
      - R4_PORT_MISSING schema.output.1
      - R4_PORT_MISSING schema.output.2

  - name: a save refuses an entry on a hidden port
    covers: [R10]
    nodes: &hiding [{id: a, type: t, config: {ports: {outputs: [{id: out, exposed: false}, {id: shy, exposed: true}]}}}]
    inputs: &hiddenIn [{name: x, node_id: a, port: shy}]
    outputs: &hiddenOut [{name: y, node_id: a, port: shy}, {name: z, node_id: a, port: out}]
    problems: ['R10_EXPOSURE_HIDDEN_PORT schema.input.0 | "x" is bound to the port "shy", which node "a" hides', R10_EXPOSURE_HIDDEN_PORT schema.output.1]

  - name: loading exposes that port
    covers: [R10]
    load: true
    nodes: *hiding
    inputs: *hiddenIn
    outputs: *hiddenOut
    problems: [warning REPAIRED schema.input.0, warning REPAIRED schema.output.1]
