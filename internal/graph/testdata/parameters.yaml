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

  - name: a saved value counts only where the type offers the setting
    covers: [CFG-5]
    processors:
      t:
        parameters: {open: *d, port: *d, closed: *d}
        type: {parameters: {open: {configurable: true}, port: {connectable: true}, closed: {}}}
    nodes: [{id: n, type: t, config: {open: saved, port: saved, closed: saved}}]
    results: {n: {got: {open: saved, port: processor, closed: processor}}}

  - name: null is a value at each level
    covers: [CFG-7]
    processors: {t: {parameters: {a: *d, b: *d}}}
    nodes: [*source, {id: n, type: t, config: {a: saved, b: null}}]
    edges: [s.none -> n.a]
    results: {n: {got: {a: null, b: null}}}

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
    covers: [CFG-8]
    processors: {t: {parameters: {__a__: *d, __b__: *d}}}
    nodes: [*source, {id: n, type: t, config: {__a__: saved, __b__: saved}}]
    edges: [s.text -> n.__a__, s.text -> n.__c__]
    results: {n: {got: {__a__: wire, __b__: processor}}}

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
    covers: [CFG-15, DYN-2, DYN-6]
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

  - name: a type that does not offer dynamic ports ignores those that are saved
    covers: [DYN-7]
    processors: {t: {parameters: {dynamicInputs: {type: array}}, type: {parameters: {dynamicInputs: {connectable: true}}}}}
    nodes: [*source, {id: n, type: t, config: {dynamicInputs: [{name: x}]}}]
    edges: [s.text -> n.x]
    results: {n: {got: {dynamicInputs: []}}}

  - name: the unified input fills open ports alone, and a wire beats it
    covers: [CFG-16, CFG-17, EXPO-10]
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

  - name: a unified input that is no object stays whole
    covers: [CFG-16]
    processors: {t: {parameters: {input: {}, a: {}}, type: *unified}}
    nodes: [*source, {id: n, type: t}]
    edges: [s.text -> n.input]
    results: {n: {got: {input: wire, a: null}}}
    warnings: [not an object]

  - name: hidden outputs go before the unified one is made, and undeclared ones stay
    covers: [EXPO-11, EXPO-12, EXPO-13, EXPO-14]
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
    covers: [SCH-28, SCH-29]
    processors: {t: {parameters: {a: *d}}}
    file:
      id: stale
      nodes: [{id: n, data: {metadata: {node_type_id: t, executor_plugin: source, config: {a: stale}, configSchema: {properties: {a: {default: stale}}}}}}]
    results: {n: {got: {a: processor}}}

  - name: the short format starts from a setting's better default
    processors: {t: {parameters: {a: {default: old, x-initial: new}, b: {default: old, x-initial: new}}}}
    file: {nodes: {n: {type: t, config: {b: old}}}}
    results: {n: {got: {a: new, b: old}}}
