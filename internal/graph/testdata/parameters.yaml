processors:
  source:
    parameters: {emit: {}}
    outputs: {text: {}, none: {}, all: {}, number: {}}
cases:
  - name: a wire beats a setting, which beats the type's default, which beats the processor's
    covers: [CFG-3, CFG-4, CFG-5, CFG-6, CFG-13, CFG-14]
    processors:
      t:
        parameters: {a: &d {default: processor}, b: *d, c: *d, d: *d, e: {}}
        type:
          parameters: {a: &row {configurable: true, connectable: true, default: type}, b: *row, c: *row, d: {default: null}}
    nodes:
      - &source {id: s, type: source, config: {emit: {text: wire, none: null, number: 7}}}
      - {id: n, type: t, config: {a: saved, b: saved, stray: saved, maxRetries: 1}}
    edges: [s.text -> n.a, s.text -> n.unknown]
    results: {n: {got: {a: wire, b: saved, c: type, d: processor, e: null}}}

  - name: false, zero and what is empty are values at each level, and satisfy a required parameter
    covers: [CFG-3, CFG-4, CFG-5, CFG-6, CFG-7, CFG-9]
    processors:
      t:
        parameters: {a: *d, b: *d, c: *d, d: *d, e: *d, f: *d, g: *d, h: *d, i: {default: false, required: true}}
        type:
          parameters:
            a: &needed {configurable: true, connectable: true, required: true}
            b: *needed
            c: *needed
            d: *needed
            e: *needed
            f: {default: 0, required: true}
            g: {default: ""}
            h: {default: false}
    nodes:
      - {id: s, type: source, config: {emit: {text: "", number: 0, all: false}}}
      - {id: n, type: t, config: {a: saved, b: saved, c: saved, d: "", e: []}}
    edges: [s.text -> n.a, s.number -> n.b, s.all -> n.c]
    results: {n: {got: {a: "", b: 0, c: false, d: "", e: [], f: 0, g: "", h: false, i: false}}}

  - name: a parameter that nothing can reach is there all the same
    covers: [CFG-6, CFG-14, SCH-4]
    processors:
      t:
        parameters:
          {closed: {configurable: false, connectable: false}, shy: {x-exposed-by-default: false}, __i__: {}, concealed: {format: hidden}, preset: {hidden: true, default: 1}}
    nodes: [{id: n, type: t, config: {concealed: saved, preset: saved}}]
    results: {n: {got: {closed: null, shy: null, __i__: null, concealed: null, preset: 1}}}

  - name: a saved value counts only where the type offers the setting
    covers: [CFG-5, CFG-1, CFG-6]
    processors:
      t:
        parameters: {open: *d, port: *d, closed: *d}
        type: {parameters: {open: {configurable: true}, port: {connectable: true}, closed: {}}}
    nodes: [{id: n, type: t, config: {open: saved, port: saved, closed: saved}}]
    results: {n: {got: {open: saved, port: processor, closed: processor}}}

  - name: null is a value at each level
    covers: [CFG-7, CFG-5]
    processors: {t: {parameters: {a: *d, b: *d}}}
    nodes: [*source, {id: n, type: t, config: {a: saved, b: null}}]
    edges: [s.none -> n.a]
    results: {n: {got: {a: null, b: null}}}

  - name: a null beats a default when it comes from a wire, a caller or the unified input
    covers: [CFG-7, CFG-16]
    processors:
      t:
        parameters: {a: *d, b: *d, c: *d, d: *d}
        type: {unified_input_exposed: true, reserved_port_exposure: {input: true}}
    nodes: [{id: s, type: source, config: {emit: {none: null, all: {c: null, d: packed}}}}, {id: n, type: t}]
    edges: [s.all -> n.input, s.none -> n.a, s.none -> n.d]
    inputs: [{name: b, node_id: n, port: b}]
    given: {b: null}
    results: {n: {got: {a: null, b: null, c: null, d: null}}}

  - name: a null that beats the type's own number is told of
    processors: {t: {parameters: {limit: {default: 0}}, type: {parameters: {limit: {configurable: true, default: 5}}}}}
    nodes: [{id: n, type: t, config: {limit: null}}]
    results: {n: {got: {limit: null}}}
    warnings: ["default, 5, does not apply"]

  - name: a flag that a type's row leaves out is off, but its port is shown
    covers: [CFG-1, CFG-2, CFG-4, EXPO-8]
    processors:
      t:
        parameters: {closed: {default: processor}, needed: {required: true}, shown: {x-exposed-by-default: false}}
        type: {parameters: {closed: {}, needed: {}, shown: {connectable: true}}}
    nodes: [*source, {id: n, type: t, config: {closed: saved}}]
    edges: [s.text -> n.closed, s.text -> n.shown]
    results: {n: {got: {closed: processor, needed: null, shown: wire}}}

  - name: an internal parameter takes any wire and no setting, if it is declared
    covers: [CFG-8, CFG-4, CFG-5, CFG-13]
    processors: {t: {parameters: {__a__: *d, __b__: *d}}}
    nodes: [*source, {id: n, type: t, config: {__a__: saved, __b__: saved}}]
    edges: [s.text -> n.__a__, s.text -> n.__c__]
    results: {n: {got: {__a__: wire, __b__: processor}}}

  - name: two leading underscores make a parameter internal, whatever its type and its node say
    covers: [CFG-4, CFG-5, CFG-8, EXPO-10]
    processors:
      t:
        parameters: {__wired: *d, __saved: *d, _plain: *d}
        type: {parameters: {__wired: {exposed_by_default: false}, __saved: {configurable: true, connectable: true}}}
    nodes: [*source, {id: n, type: t, config: {__saved: saved, _plain: saved, ports: {inputs: [{id: __wired, exposed: false}]}}}]
    edges: [s.text -> n.__wired]
    results: {n: {got: {__wired: wire, __saved: processor, _plain: saved}}}

  - name: a required parameter fails on a saved null, and where it is hidden or closed
    covers: [CFG-9]
    processors:
      t:
        parameters:
          saved: {required: true, default: x}
          shy: {required: true, x-exposed-by-default: false}
          closed: {required: true, configurable: false, connectable: false}
    nodes: [{id: n, type: t, config: {saved: null}}]
    fails: {missing_parameter: {parameters: [saved, shy, closed]}}

  - name: a default is validated too
    covers: [CFG-10]
    processors: {t: {parameters: {a: {maximum: 3}}, type: {parameters: {a: {default: 4}}}}}
    nodes: [{id: n, type: t}]
    fails: {invalid_parameter: {parameter: a, constraint: maximum}}

  - name: text that holds a number is not made into one
    covers: [CFG-11]
    processors: {t: {parameters: {a: {type: integer}}}}
    nodes: [{id: s, type: source, config: {emit: {text: "7"}}}, {id: n, type: t}]
    edges: [s.text -> n.a]
    fails: {invalid_parameter: {parameter: a, constraint: type}}

  - name: a lane or its shape checks no value
    covers: [SCH-38, SCH-42, SCH-46]
    processors: {t: {parameters: {a: {x-data-type: error}, b: {x-data-type: messages}, c: {type: object, x-data-type: error}}}}
    nodes: [*source, {id: n, type: t, config: {c: {odd: 1}}}]
    edges: [s.text -> n.a, s.number -> n.b]
    results: {n: {got: {a: wire, b: 7, c: {odd: 1}}}}

  - name: a required parameter that comes to null fails before any is validated
    covers: [CFG-9]
    processors: {t: {parameters: {bad: {type: string}, a: {required: true, default: x}, b: {required: true}, c: {required: true, default: ""}}}}
    nodes: [*source, {id: n, type: t}]
    edges: [s.number -> n.bad, s.none -> n.a]
    fails: {missing_parameter: {parameters: [a, b]}}

  - name: what arrives is validated and never converted
    covers: [CFG-10, CFG-11]
    processors: {t: {parameters: {fine: {type: string, minLength: 9}, a: {type: string}}}}
    nodes: [*source, {id: n, type: t}]
    edges: [s.none -> n.fine, s.number -> n.a]
    fails: {invalid_parameter: {parameter: a, constraint: type}}

  - name: a setting is held to the rules that a save leaves out
    covers: [CFG-10, CFG-12]
    processors: {t: {parameters: {a: {type: string, format: email}}}}
    nodes: [{id: n, type: t, config: {a: nobody}}]
    fails: {invalid_parameter: {parameter: a, constraint: format}}

  - name: a dynamic input is passed on unchecked, unless a parameter has its name
    covers: [CFG-15, DYN-2, DYN-6, CFG-13, DYN-5]
    processors: {t: {parameters: {dynamicInputs: {type: array}, taken: {connectable: false}}}}
    nodes:
      - *source
      - id: n
        type: t
        config:
          dynamicInputs: &ports [{name: x, dataType: boolean}, {name: y, dataType: unheard_of, required: true}, {name: taken}, {name: ""}]
          ports: {inputs: [{id: x, exposed: false}]}
    edges: [s.text -> n.x, s.none -> n.y, s.text -> n.taken]
    results: {n: {got: {dynamicInputs: *ports, taken: null, x: wire, y: null}}}

  - name: a type's default may list dynamic inputs, and one that nothing feeds is never missing
    covers: [CFG-15, DYN-7]
    processors:
      t:
        parameters: {dynamicInputs: {type: array}}
        type: {parameters: {dynamicInputs: {configurable: true, default: &preset [{name: x}, {name: unfed, required: true}]}}}
    nodes: [*source, {id: n, type: t}]
    edges: [s.number -> n.x, s.text -> n.unlisted]
    results: {n: {got: {dynamicInputs: *preset, x: 7}}}

  - name: a processor has dynamic ports only if it declares their lists, which start empty
    covers: [DYN-1]
    processors: {t: {parameters: {a: {}}}, lists: {parameters: {dynamicInputs: {type: array}, dynamicOutputs: {type: array}}}}
    nodes: [*source, {id: n, type: t, config: {dynamicInputs: [{name: x}]}}, {id: m, type: lists}]
    edges: [s.text -> n.x]
    results: {n: {got: {a: null}}, m: {got: {dynamicInputs: [], dynamicOutputs: []}}}

  - name: a type that does not offer dynamic ports ignores those that are saved
    covers: [DYN-7]
    processors: {t: {parameters: {dynamicInputs: {type: array}}, type: {parameters: {dynamicInputs: {connectable: true}}}}}
    nodes: [*source, {id: n, type: t, config: {dynamicInputs: [{name: x}]}}]
    edges: [s.text -> n.x]
    results: {n: {got: {dynamicInputs: []}}}

  - name: the unified input fills open ports alone, and a wire beats it
    covers: [CFG-16, CFG-17, EXPO-10, CFG-4, CFG-8, CFG-13, CFG-15]
    processors:
      t:
        parameters:
          {a: {}, b: {}, closed: {connectable: false}, saved: &shy {x-exposed-by-default: false, default: processor}, unsaved: *shy, __i__: {}, dynamicInputs: {}}
        type: &unified {unified_input_exposed: true, reserved_port_exposure: {input: true}}
    nodes:
      - {id: s, type: source, config: {emit: {text: wire, all: {a: 1, b: 1, closed: 1, saved: 1, unsaved: 1, __i__: 1, mine: 1, stray: 1}}}}
      - {id: n, type: t, config: {saved: setting, dynamicInputs: [{name: mine}]}}
    edges: [s.text -> n.b, s.all -> n.input]
    results: {n: {got: {a: 1, b: wire, closed: null, saved: setting, unsaved: processor, __i__: 1, dynamicInputs: [{name: mine}], mine: 1}}}

  - name: a node's own word opens or closes a port, and a closed one falls to its setting or its type's default
    covers: [CFG-4, CFG-17, EXPO-2, EXPO-10]
    processors:
      t:
        parameters: {saved: *d, typed: *d, port: *d, opened: *d}
        type:
          unified_input_exposed: true
          reserved_port_exposure: {input: true}
          parameters: {typed: *row, port: {connectable: true}, opened: {connectable: true, exposed_by_default: false}}
    nodes:
      - {id: s, type: source, config: {emit: {all: {saved: 1, typed: 1, port: 1, opened: 1}}}}
      - id: n
        type: t
        config:
          saved: setting
          port: setting
          ports: {inputs: [{id: saved, exposed: false}, {id: typed, exposed: false}, {id: port, exposed: false}, {id: opened, exposed: true}]}
    edges: [s.all -> n.input]
    results: {n: {got: {saved: setting, typed: type, port: processor, opened: 1}}}

  - name: a unified input that is no object leaves the other wires alone
    covers: [CFG-16]
    processors: {t: {parameters: {a: {}}, type: *unified}}
    nodes: [*source, {id: n, type: t}]
    edges: [s.number -> n.input, s.text -> n.a]
    results: {n: {got: {a: wire}}}
    warnings: [not an object]

  - name: a unified input that is no object stays whole
    covers: [CFG-16]
    processors: {t: {parameters: {input: {}, a: {}}, type: *unified}}
    nodes: [*source, {id: n, type: t}]
    edges: [s.text -> n.input]
    results: {n: {got: {input: wire, a: null}}}
    warnings: [not an object]

  - name: hidden outputs go before the unified one is made, and undeclared ones stay
    covers: [EXPO-11, EXPO-12, EXPO-13, EXPO-14, DATA-9]
    processors:
      t:
        parameters: {emit: {}}
        outputs: {plain: {}, hidden: {}, shy: {x-exposed-by-default: false}, shown: {x-exposed-by-default: false}, never: {}, active_branches: {}}
        type:
          outputs: {never: {exposed: false}, active_branches: {exposed: false}}
          unified_output_exposed: true
          reserved_port_exposure: {output: true}
    nodes:
      - id: n
        type: t
        config:
          emit: {plain: 1, hidden: 2, shy: 3, shown: 4, never: 5, extra: 6, active_branches: [], state_update: {}}
          ports:
            outputs:
              - {id: hidden, exposed: false}
              - {id: shown, exposed: true}
              - {id: never, exposed: true}
              - {id: extra, exposed: false}
              - {id: active_branches, exposed: false}
              - {id: state_update, exposed: false}
    results: {n: {plain: 1, shown: 4, extra: 6, active_branches: [], state_update: {}, output: {plain: 1, shown: 4, extra: 6, active_branches: [], state_update: {}}}}

  - name: a type's word on an output replaces its processor's, and cannot take away what steers the run
    covers: [EXPO-7, EXPO-11, EXPO-12, EXPO-13]
    processors:
      t:
        capabilities: [uses_state]
        parameters: {emit: {}}
        outputs: {shown: {x-exposed-by-default: false}, shy: {}, unsaid: {}, state_update: {}, active_branches: {}}
        type: {outputs: {shown: {}, shy: {exposed_by_default: false}, state_update: {exposed: false}, active_branches: {exposed_by_default: false}}}
    nodes: [{id: n, type: t, config: {emit: {shown: 1, shy: 2, unsaid: 3, trigger: 4, state_update: {}, active_branches: []}, ports: {outputs: [{id: trigger, exposed: false}]}}}]
    results: {n: {shown: 1, unsaid: 3, trigger: 4, state_update: {}, active_branches: []}}

  - name: the unified output leaves out the trigger and names that start with an underscore
    covers: [DATA-9]
    processors: {t: {parameters: {emit: {}}, type: {unified_output_exposed: true, reserved_port_exposure: {output: true}}}}
    nodes: [{id: n, type: t, config: {emit: {in_side: 1, _own: 2, trigger: 3}}}]
    results: {n: {in_side: 1, _own: 2, trigger: 3, output: {in_side: 1}}}

  - name: a dynamic port cannot fill a parameter that is closed to wires
    covers: [DYN-5]
    processors: {t: {parameters: {closed: {connectable: false, default: processor}, dynamicInputs: {}}}}
    nodes: [*source, {id: n, type: t, config: {dynamicInputs: [{name: closed}]}}]
    edges: [s.text -> n.closed]
    results: {n: {got: {closed: processor, dynamicInputs: [{name: closed}]}}}

  - name: parameters are resolved as declared, in whatever order they are drawn
    covers: [EXPO-17]
    processors: {t: {parameters: {a: {required: true, x-port-order: 9}, b: {required: true, x-port-order: -9}}}}
    nodes: [{id: n, type: t}]
    fails: {missing_parameter: {parameters: [a, b]}}

  - name: the order of ports means nothing to a run
    covers: [EXPO-17]
    processors: {t: {parameters: {a: {x-port-order: 9}, b: {x-port-order: -9}}}}
    nodes: [*source, {id: n, type: t}, {id: m, type: t, config: {ports: {inputs: [{id: b, displayOrder: 5}, {id: a, displayOrder: 1}]}}}]
    edges: [s.text -> n.a, s.number -> n.b, s.text -> m.a, s.number -> m.b]
    results: {n: &same {got: {a: wire, b: 7}}, m: *same}

  - name: a run uses the live type, whatever the document says of it
    covers: [SCH-28, SCH-29, CMP-2]
    processors: {t: {parameters: {a: *d}}}
    file:
      id: stale
      nodes: [{id: n, data: {metadata: {node_type_id: t, executor_plugin: source, config: {a: stale}, configSchema: {properties: {a: {default: stale}}}}}}]
    results: {n: {got: {a: processor}}}

  - name: an agent's result may go back to the node that it came from
    covers: [CMP-5]
    processors: {t: {parameters: {a: {}}, outputs: {got: {}}}}
    nodes: [{id: n, type: t}, {id: m, type: t}]
    edges: [n.got -> m.a, {id: back, source: m, sourceHandle: m-output-got, target: n, targetHandle: n-input-a, data: {edgeType: agent_result}}]
    results: {n: {got: {a: null}}, m: {got: {a: {a: null}}}}

  - name: a node with no edges runs, and a note, a toolbox or a node with no type does not
    covers: [CMP-6]
    processors: {t: {}, note: {capabilities: [is_note]}, box: {capabilities: [passes_tools]}}
    nodes: [{id: alone, type: t}, {id: n, type: t}, {id: note, type: note}, {id: box, type: box}, {id: sticky}]
    edges: [n.trigger -> note.trigger, n.trigger -> sticky.trigger]
    results: {alone: {got: {}}, n: {got: {}}, note: null, box: null, sticky: null}

  - name: the short format starts from a setting's better default
    processors: {t: {parameters: {a: {default: old, x-initial: new}, b: {default: old, x-initial: new}}}}
    file: {nodes: {n: {type: t, config: {b: old}}}}
    results: {n: {got: {a: new, b: old}}}
