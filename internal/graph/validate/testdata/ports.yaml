processors:
  t:
    parameters: {in: {}, shy: {x-exposed-by-default: false}, fixed: {connectable: false}}
    outputs: {out: {}, shy: {x-exposed-by-default: false}, withheld: {exposed: false}}
  dynamic:
    parameters: {dynamicInputs: {type: array}, dynamicOutputs: {type: array}, branches: {type: array}, in: {}}
    outputs: {out: {}}
  looper: {parameters: {loop_back: {}}, outputs: {out: {}}}
  orphan: {type: {executor_plugin: absent}}
  start: {capabilities: [is_start]}
cases:
  - name: an edge may not use a hidden port
    covers: [R7.a, R7.b, EXPO-4]
    nodes: [{id: a, type: t}, {id: b, type: t}]
    edges: [a.out -> b.in, a.out -> b.shy, a.error -> b.in, a.shy -> b.in]
    problems: [R7_EDGE_TARGET_NOT_EXPOSED edge.1, R7_EDGE_SOURCE_NOT_EXPOSED edge.2, R7_EDGE_SOURCE_NOT_EXPOSED edge.3]

  - name: a port that its node hides takes no edge of any kind, and each end is reported
    covers: [R7.a, R7.b, R7.c, EXPO-2]
    nodes:
      - {id: a, type: t, config: {ports: {outputs: [{id: trigger, exposed: false}]}}}
      - {id: b, type: t, config: {ports: {inputs: [{id: in, exposed: false}, {id: trigger, exposed: false}]}}}
    edges: [a.out -> b.in, a.trigger -> b.trigger, a.shy -> b.shy, b.out -> a.loop_back]
    problems:
      - R7_EDGE_TARGET_NOT_EXPOSED edge.0
      - R7_EDGE_SOURCE_NOT_EXPOSED edge.1
      - R7_EDGE_TARGET_NOT_EXPOSED edge.1
      - R7_EDGE_SOURCE_NOT_EXPOSED edge.2
      - R7_EDGE_TARGET_NOT_EXPOSED edge.2
      - R7_EDGE_TARGET_NOT_EXPOSED edge.3

  - name: the first entry that says something of that port on that side decides, and else the type
    covers: [R7.c, EXPO-2, EXPO-3]
    nodes:
      - {id: a, type: t, config: {ports: {inputs: [{id: out, exposed: false}], outputs: [{id: shy, exposed: true}, {id: shy, exposed: false}]}}}
      - {id: b, type: t, config: {ports: {inputs: [{id: shy, displayOrder: 1}, {id: trigger, exposed: true}], outputs: [{id: shy, exposed: true}]}}}
    edges: [a.out -> b.in, a.shy -> b.shy]
    problems: [R7_EDGE_TARGET_NOT_EXPOSED edge.1]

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

  - name: a dynamic output or a branch cannot be hidden, from an edge or from the interface
    covers: [R7.d, R10, DYN-6]
    nodes:
      - id: a
        type: dynamic
        config:
          dynamicInputs: [{name: given}]
          dynamicOutputs: [{name: made}]
          branches: [{name: left}]
          ports: {inputs: [{id: given, exposed: false}], outputs: [{id: made, exposed: false}, {id: left, exposed: false}]}
      - {id: b, type: t}
    edges: [a.made -> b.in, a.left -> b.trigger]
    inputs: [{name: x, node_id: a, port: given}]
    outputs: [{name: y, node_id: a, port: made}]

  - name: an unusable target spares no source, an unusable handle spares no other, and a node with no type is nobody's fault
    covers: [R7.e/f]
    nodes: [{id: a, type: t}, {id: b, type: t}, {id: sticky}]
    edges:
      - a.shy -> gone.in
      - {id: e1, source: a, sourceHandle: a-output-shy, target: b, targetHandle: shy}
      - {id: e2, source: a, sourceHandle: shy, target: b, targetHandle: b-input-shy}
      - {id: e3, target: b, targetHandle: b-input-shy}
      - sticky.error -> b.shy
      - a.shy -> sticky.loop_back
    problems:
      - warning NODE_WITHOUT_TYPE node.sticky
      - R8_EDGE_TARGET_MISSING edge.0
      - R8_EDGE_SOURCE_MISSING edge.3
      - R7_EDGE_SOURCE_NOT_EXPOSED edge.0
      - R7_EDGE_SOURCE_NOT_EXPOSED edge.1
      - R7_EDGE_TARGET_NOT_EXPOSED edge.2
      - R7_EDGE_TARGET_NOT_EXPOSED edge.3
      - R7_EDGE_TARGET_NOT_EXPOSED edge.4
      - R7_EDGE_SOURCE_NOT_EXPOSED edge.5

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
    covers: [EXPO-19, SCH-32]
    load: true
    nodes: *loops
    edges: *loopbacks
    problems: [warning REPAIRED edge.0, warning REPAIRED edge.1]
    configs: {a: &shown {ports: {inputs: [{id: loop_back, exposed: true}]}}, b: *shown, c: null}

  - name: loading keeps a node's other entries, and exposes nothing else
    covers: [EXPO-19, EXPO-4]
    load: true
    nodes:
      - {id: a, type: t, config: {in: 1, ports: {inputs: [{id: trigger, exposed: false}], outputs: [{id: shy, exposed: true}]}}}
      - {id: b, type: t, config: *shown}
      - {id: c, type: t, config: {in: 1}}
      - {id: d, type: start}
    edges: [c.out -> a.loop_back, c.out -> b.loop_back, c.out -> d.loop_back, a.out -> c.shy]
    problems: [warning REPAIRED edge.0, warning R7_EDGE_PORT_MISSING edge.2, R7_EDGE_TARGET_NOT_EXPOSED edge.3]
    configs:
      a: {in: 1, ports: {inputs: [{id: trigger, exposed: false}, {id: loop_back, exposed: true}], outputs: [{id: shy, exposed: true}]}}
      b: *shown
      c: {in: 1}
      d: null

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

  - name: each reserved name is refused, on either side, as is a repeat on one side
    covers: [DYN-3]
    nodes:
      - id: a
        type: dynamic
        config:
          dynamicInputs: [{name: x}, {name: X}, {name: x}, {name: a-b}, {name: _a}, {name: loop_back}, {name: tool}, {name: requiresConfirmation}]
          dynamicOutputs: [{name: a b}, {name: é}, {name: error}, {name: active_branches}, {name: state_update}, {label: Nameless}, {name: ""}]
    problems:
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | two ports called "x"
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | "a-b"
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | "_a"
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | "loop_back"
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | "tool"
      - R6_CONFIG_INVALID node.a.config.dynamicInputs | "requiresConfirmation"
      - R6_CONFIG_INVALID node.a.config.dynamicOutputs | "a b"
      - R6_CONFIG_INVALID node.a.config.dynamicOutputs | "é"
      - R6_CONFIG_INVALID node.a.config.dynamicOutputs | "error"
      - R6_CONFIG_INVALID node.a.config.dynamicOutputs | "active_branches"
      - R6_CONFIG_INVALID node.a.config.dynamicOutputs | "state_update"

  - name: a dynamic port that a declared one shadows is pointed out
    covers: [DYN-5]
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

  - name: a name may start with any of its characters, and a bad one spares its entry no check
    covers: [R4.a, R4.c, R4.e]
    nodes: [{id: a, type: t}]
    inputs: [{name: "1", node_id: a, port: in}, {name: "-", node_id: a, port: in}, {name: __own__, node_id: a, port: in}, {name: a.b, node_id: a, port: in}]
    outputs: [{name: a b, node_id: gone, port: out}, {name: é, node_id: a, port: shy}, {name: interrupt_id, node_id: a, port: out}]
    problems:
      - R4_NAME_FORMAT schema.input.3
      - R4_NAME_FORMAT schema.output.0
      - R4_NODE_MISSING schema.output.0
      - R4_NAME_FORMAT schema.output.1
      - R10_EXPOSURE_HIDDEN_PORT schema.output.1

  - name: a name's form and its repeats are judged without the node's type, and its port is not
    covers: [R4.b, R4.d]
    nodes: [{id: a, type: t}, {id: lost, type: orphan}, {id: unknown, type: gone}]
    inputs: [{name: x, node_id: a, port: in}, {name: Y, node_id: lost, port: none}, {name: x, node_id: unknown, port: none}, {name: x, node_id: lost, port: none}]
    problems:
      - R1_PLUGIN_MISSING node.lost
      - R9_NODE_TYPE_UNKNOWN node.unknown
      - R4_NAME_FORMAT schema.input.1
      - R4_NAME_DUPLICATE schema.input.2
      - R4_NAME_DUPLICATE schema.input.3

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

  - name: an entry with a node needs a port too
    covers: [MAN-14]
    nodes: [{id: a, type: t}]
    inputs: [{name: x, node_id: a}]
    outputs: [{name: y, node_id: a}, {name: z}]
    problems: [R4_PORT_MISSING schema.input.0, R4_PORT_MISSING schema.output.0, R4_NODE_MISSING schema.output.1]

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

  - name: a hidden port earns an edge and an entry one report each, and a node's own word counts on both sides
    covers: [R10]
    nodes: [{id: a, type: t}, {id: b, type: t, config: {ports: {inputs: [{id: in, exposed: false}, {id: shy, exposed: true}]}}}]
    edges: [a.out -> b.in]
    inputs: [{name: x, node_id: b, port: in}, {name: y, node_id: b, port: shy}]
    outputs: [{name: x, node_id: b, port: shy}, {name: y, node_id: b, port: error}, {name: z, node_id: b, port: out}]
    problems: [R7_EDGE_TARGET_NOT_EXPOSED edge.0, R10_EXPOSURE_HIDDEN_PORT schema.input.0, R10_EXPOSURE_HIDDEN_PORT schema.output.0, R10_EXPOSURE_HIDDEN_PORT schema.output.1]

  - name: loading exposes that port
    covers: [R10]
    load: true
    nodes: *hiding
    inputs: *hiddenIn
    outputs: *hiddenOut
    problems: [warning REPAIRED schema.input.0, warning REPAIRED schema.output.1]
