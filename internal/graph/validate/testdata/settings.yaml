processors:
  t:
    parameters:
      text: {type: string, minLength: 2, maxLength: 3, pattern: "^[a-zé]+$"}
      mode: {type: string, enum: [fast, slow], maxLength: 4}
      count: {type: integer, minimum: 1, maximum: 5}
      level: {enum: [1, 2]}
      loose: {minimum: 10}
      broken: {type: string, pattern: "("}
      list: {type: array}
      feed: {configurable: false}
      late: {type: string, format: email}
  strict:
    parameters:
      one: {required: true, connectable: false}
      two: {required: true, connectable: false}
      wirable: {required: true}
  preset:
    parameters:
      given: {required: true, connectable: false, default: x}
      optional: {connectable: false}
      port: {required: true, configurable: false}
      closed: {required: true, configurable: false, connectable: false}
  kinds:
    parameters: {flag: {type: boolean}, map: {type: object}, real: {type: number, maximum: 2.5}, short: {maxLength: 1, minLength: 1}, part: {pattern: "b+"}}
  shaped: {type: {supported_visual_types: [default, square]}}
  orphan: {type: {executor_plugin: absent}}
  gated: {type: {confirmation: {policy: ask, author_controls: [require]}}}
cases:
  - name: a config is an object, on a node that has a type
    covers: [R6.a, R6.j]
    nodes: [{id: a, type: t, config: 5}, {id: b, type: t, config: [1]}, {id: c, type: orphan, config: x}, {id: sticky, config: 5}, {id: d, type: t, config: []}]
    problems: [R1_PLUGIN_MISSING node.c, R6_CONFIG_INVALID node.a.config, R6_CONFIG_INVALID node.b.config, R6_CONFIG_INVALID node.c.config]

  - name: a scalar config is refused though it is empty or its type unknown, and is then the only fault of its settings
    covers: [R6.a, R6.j]
    nodes: [{id: a, type: gone, config: 5}, {id: b, type: t, config: false}, {id: c, type: t, config: ""}, {id: d, type: strict, config: 0}, {id: sticky, config: {odd: 1}}]
    problems: [R9_NODE_TYPE_UNKNOWN node.a, R6_CONFIG_INVALID node.a.config, R6_CONFIG_INVALID node.b.config, R6_CONFIG_INVALID node.c.config, R6_CONFIG_INVALID node.d.config]

  - name: the settings of a type that cannot be built are not judged
    covers: [R6.j]
    nodes: [{id: a, type: gone, config: {count: x}}, {id: b, type: orphan, config: {maxRetries: x, odd: 1}}]
    problems: [R9_NODE_TYPE_UNKNOWN node.a, R1_PLUGIN_MISSING node.b]

  - name: a required setting is present, unless an edge could supply it
    covers: [R6.b, R6.i, SCH-6]
    nodes: [{id: a, type: strict}, {id: b, type: strict, config: {one: null, two: ""}}]
    problems: [R6_CONFIG_REQUIRED node.a.config.one, R6_CONFIG_REQUIRED node.a.config.two]

  - name: neither a default nor an edge stands in for a required setting, and only a setting can be missing
    covers: [R6.b]
    nodes: [{id: a, type: t}, {id: b, type: preset}]
    edges: [a.trigger -> b.given]
    problems: [R6_CONFIG_REQUIRED node.b.config.given, warning R7_EDGE_PORT_MISSING edge.0]

  - name: an unknown setting is a warning
    covers: [R6.c]
    nodes: [{id: a, type: t, config: {cuont: 1, feed: 1, instanceTitle: A, maxRetries: 2, nodeType: any}}]
    problems: ['warning R6_CONFIG_UNKNOWN node.a.config.cuont | Did you mean "count"?', warning R6_CONFIG_UNKNOWN node.a.config.feed | input port]

  - name: an unknown setting is said to be ignored
    covers: [R6.c]
    nodes: [{id: a, type: t, config: {odd: [1], ports: {}}}]
    problems: [warning R6_CONFIG_UNKNOWN node.a.config.odd | ignored]

  - name: a node's look need not be one that its type lists
    covers: [SCH-20]
    nodes: [{id: a, type: shaped, config: {nodeType: round}}]

  - name: the short format refuses unknown settings and ports
    covers: [R6.c, R7.d]
    file:
      nodes: {a: {type: t, config: {max_retries: 1}}, b: {type: t}}
      edges: [a.trigger -> b.triger]
    problems: ['R6_CONFIG_UNKNOWN node.a.config.max_retries | "maxRetries"', 'R7_EDGE_PORT_MISSING edge.0 | "trigger"']

  - name: a short file may ask for FlowDrop's leniency
    covers: [R6.c]
    file: {nodes: {a: {type: t, config: {odd: 1}}}, extra: {metadata: {unknown_names: warn}}}
    problems: [warning R6_CONFIG_UNKNOWN node.a.config.odd]

  - name: a value has its type, and breaks one rule at most
    covers: [R6.d]
    nodes: [{id: a, type: t, config: {text: 12345, count: "3", list: {k: 1}, mode: turbocharged, maxRetries: 1.5}}]
    problems:
      - R6_CONFIG_INVALID node.a.config.text | Put it in quotes
      - R6_CONFIG_INVALID node.a.config.count | without quotes
      - R6_CONFIG_INVALID node.a.config.list | must be a list
      - R6_CONFIG_INVALID node.a.config.mode | must be one of
      - R6_CONFIG_INVALID node.a.config.maxRetries | whole number

  - name: a switch, an object and a number are not read from text
    covers: [R6.d]
    nodes: [{id: a, type: kinds, config: {flag: "true", map: "{}", real: "1"}}, {id: b, type: kinds, config: {flag: false, map: {k: 1}, real: 1}}, {id: c, type: kinds, config: {flag: 0}}]
    problems: [R6_CONFIG_INVALID node.a.config.flag, R6_CONFIG_INVALID node.a.config.map, R6_CONFIG_INVALID node.a.config.real, R6_CONFIG_INVALID node.c.config.flag]

  - name: an enum takes each of its choices, and nothing that is only like one
    covers: [R6.e]
    nodes: [{id: a, type: t, config: {level: true, mode: ""}}, {id: b, type: t, config: {level: 2, mode: slow}}, {id: c, type: t, config: {level: 1.0}}, {id: d, type: t, config: {level: 3}}]
    problems: [R6_CONFIG_INVALID node.a.config.level, R6_CONFIG_INVALID node.a.config.mode, R6_CONFIG_INVALID node.c.config.level, R6_CONFIG_INVALID node.d.config.level]

  - name: an upper bound may be a fraction, and spares numeric text too
    covers: [R6.f]
    processors: {t: {parameters: {n: {minimum: 0, maximum: 2.5}}}}
    nodes: [{id: a, type: t, config: {n: 2.5}}, {id: b, type: t, config: {n: 2.75}}, {id: c, type: t, config: {n: "9"}}, {id: d, type: t, config: {n: -0.5}}, {id: e, type: t, config: {n: 0}}]
    problems: [R6_CONFIG_INVALID node.b.config.n | at most 2.5, R6_CONFIG_INVALID node.d.config.n | at least 0]

  - name: lengths and patterns are for text alone, empty text too, and a pattern may match anywhere
    covers: [R6.g, R6.h]
    nodes:
      - {id: a, type: kinds, config: {short: 123, part: 5}}
      - {id: b, type: kinds, config: {short: "😀", part: abc}}
      - {id: c, type: kinds, config: {short: "", part: ""}}
      - {id: d, type: kinds, config: {short: [1, 2], part: B}}
    problems: [R6_CONFIG_INVALID node.c.config.short, R6_CONFIG_INVALID node.c.config.part, R6_CONFIG_INVALID node.d.config.part]

  - name: an enum is strict
    covers: [R6.e]
    nodes: [{id: a, type: t, config: {level: "1", mode: Fast}}, {id: b, type: t, config: {level: 1, mode: fast}}]
    problems: [R6_CONFIG_INVALID node.a.config.level, 'R6_CONFIG_INVALID node.a.config.mode | Did you mean "fast"?']

  - name: bounds hold for numbers, and not for numeric text
    covers: [R6.f]
    nodes: [{id: a, type: t, config: {count: 0, loose: 9.5}}, {id: b, type: t, config: {count: 6, loose: "9"}}, {id: c, type: t, config: {count: 5, loose: 10}}]
    problems: [R6_CONFIG_INVALID node.a.config.count | at least 1, R6_CONFIG_INVALID node.a.config.loose, R6_CONFIG_INVALID node.b.config.count | at most 5]

  - name: lengths are in characters
    covers: [R6.g]
    nodes: [{id: a, type: t, config: {text: é}}, {id: b, type: t, config: {text: ééé}}, {id: c, type: t, config: {text: ABCD}}]
    problems: [R6_CONFIG_INVALID node.a.config.text | at least 2, R6_CONFIG_INVALID node.c.config.text | at most 3]

  - name: a pattern must match, unless it is broken, and a format waits for the run
    covers: [R6.h]
    nodes: [{id: a, type: t, config: {text: AB, broken: x, late: no address}}]
    problems: [R6_CONFIG_INVALID node.a.config.text | pattern]

  - name: null is unset
    covers: [R6.i]
    nodes: [{id: a, type: t, config: {text: null, mode: null, count: null, level: null, list: null, maxRetries: null}}]

  - name: a secret without its dollar sign is pointed out, at any depth and once a setting
    covers: [R6.l]
    nodes:
      - {id: a, type: t, config: {list: [{auth: "Bearer {{ secrets.KEY }}"}, "{{secrets.OTHER}}"], loose: "${{ secrets.KEY }}"}}
    problems: ["warning R6_SECRET_SYNTAX node.a.config.list | ${{ secrets.NAME }}"]

  - name: each place of a secret without its dollar sign is found on its own
    covers: [R6.l]
    nodes:
      - {id: a, type: t, config: {loose: "{{ secrets.KEY }}", broken: "${{ secrets.ONE }} {{ secrets.TWO }}"}}
      - {id: b, type: t, config: {loose: {headers: {auth: "Bearer {{ secrets.KEY }}"}}, list: [1, ["x {{ secrets.KEY }}"]]}}
      - {id: c, type: t, config: {loose: {auth: "Bearer ${{ secrets.KEY }}"}, broken: "secrets.KEY {{ secretsauce }}"}}
    problems:
      - warning R6_SECRET_SYNTAX node.a.config.loose
      - warning R6_SECRET_SYNTAX node.a.config.broken
      - warning R6_SECRET_SYNTAX node.b.config.loose
      - warning R6_SECRET_SYNTAX node.b.config.list

  - name: a choice about confirmation is known, and allowed
    covers: [RT-GATE-8]
    nodes: [{id: a, type: gated, config: {requiresConfirmation: waive}}, {id: b, type: gated, config: {requiresConfirmation: [never]}}]
    problems: [warning CONFIRMATION_NOT_ALLOWED node.a.config.requiresConfirmation, R6_CONFIG_INVALID node.b.config.requiresConfirmation]

  - name: loading reads an empty object as a list, and 3.0 as 3
    load: true
    file:
      nodes: [{id: a, data: {metadata: {node_type_id: t}, config: {list: {}, count: 3.0, maxRetries: 2.0, level: 1.0}}}]
    problems: [warning REPAIRED node.a.config.list, R6_CONFIG_INVALID node.a.config.level]
