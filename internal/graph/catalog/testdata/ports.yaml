cases:
  - name: a port has its schema's facts, and states only what is unusual
    covers: [SCH-8, SCH-27, EXPO-5, EXPO-17]
    processors:
      t:
        parameters:
          bare: {default: null}
          full: {type: integer, title: Full, description: All of it., default: 0, required: true, configurable: false, x-exposed-by-default: false, x-port-order: -2}
          vague: {x-exposed-by-default: 0, default: false, x-port-order: 2.9}
          worded: {x-exposed-by-default: "false", default: "", x-port-order: 0}
          unset: {x-exposed-by-default: null, default: []}
          sure: {x-exposed-by-default: true}
        outputs: {out: {type: object, x-port-order: 3}, shy: {title: Shy, default: 1, x-exposed-by-default: false}, vague: {x-exposed-by-default: 0}}
    serves:
      t.inputs.bare: {id: bare, name: bare, type: input, dataType: mixed, required: false, description: ""}
      t.inputs.full:
        {id: full, name: Full, type: input, dataType: number, required: true, description: All of it., defaultValue: 0, exposedByDefault: false, displayOrder: -2}
      t.inputs.*.exposedByDefault: [absent, false, absent, absent, absent, absent, false, absent]
      t.inputs.*.defaultValue: [absent, 0, false, "", [], absent, absent, absent]
      t.inputs.*.displayOrder: [absent, -2, 2, absent, absent, absent, 95, 100]
      t.outputs.shy: {id: shy, name: Shy, type: output, dataType: mixed, required: false, description: "", defaultValue: 1, exposedByDefault: false}
      t.outputs.vague.exposedByDefault: absent
      t.outputs.out: {id: out, name: out, type: output, dataType: json, required: false, description: "", displayOrder: 3}

  - name: a lane comes from the type, unless a known one is declared
    covers: [SCH-9, SCH-10, SCH-35, SCH-8, SCH-34, SCH-38, SCH-41]
    processors:
      t:
        capabilities: [is_start]
        parameters:
          a: {type: string}
          b: {type: number}
          c: {type: integer}
          d: {type: boolean}
          e: {type: array}
          f: {type: object}
          g: {type: "null"}
          h: {}
          i: {type: ["null", integer, string]}
          j: {type: ["null"]}
          k: {type: []}
          l: {type: array, x-data-type: messages}
          m: {type: array, x-data-type: unheard_of}
          n: {type: [object, "null", string]}
          o: {x-data-type: unheard_of}
          p: {type: string, x-data-type: url}
          q: {x-data-type: any}
        outputs: {a: {}, b: {type: ["null", boolean]}, c: {type: array, x-data-type: messages}}
    serves:
      t.inputs.*.dataType: [string, number, number, boolean, array, json, mixed, mixed, number, mixed, mixed, messages, array, json, mixed, url, any]
      t.outputs.*.dataType: [mixed, boolean, messages, trigger, error]

  - name: an output is served unless its type withholds it
    covers: [SCH-7, CFG-2]
    processors:
      t:
        capabilities: [is_terminal]
        outputs: {unnamed: {}, named: {}, withheld: {}, shy: {}, granted: {exposed: false}}
        type: {outputs: {granted: {exposed: true}, named: {}, withheld: {exposed: false}, shy: {exposed_by_default: false}}}
    serves:
      t.outputs.*.id: [unnamed, named, shy, granted, error]
      t.outputs.*.exposedByDefault: [absent, absent, false, absent, false]

  - name: the reserved ports of each kind of node
    covers: [SCH-11, SCH-12, SCH-13, SCH-14, SCH-15, SCH-32, SCH-37, SCH-38, SCH-42, SCH-16, SCH-46]
    processors:
      t: {type: {tool_exposed: true}}
      start: {capabilities: [is_start]}
      end: {capabilities: [is_terminal]}
      note: {capabilities: [is_note]}
      caller: {capabilities: [takes_tools]}
      own: {parameters: {trigger: {title: Mine}, loop_back: {}}}
    serves:
      caller.outputs.*.id: [trigger, error]
      t.inputs.*.id: [loop_back, trigger]
      t.inputs.*.dataType: [trigger, trigger]
      t.inputs.*.displayOrder: [95, 100]
      t.inputs.*.exposedByDefault: [false, absent]
      t.outputs.*.id: [trigger, tool, error]
      t.outputs.*.dataType: [trigger, tool, error]
      t.outputs.*.displayOrder: [100, 110, 120]
      t.outputs.*.exposedByDefault: [absent, false, false]
      t.outputs.error.schema: absent
      start.inputs: []
      start.outputs.*.id: [trigger, error]
      end.inputs.*.id: [trigger]
      end.outputs.*.id: [error]
      note.inputs.*.id: [trigger]
      note.outputs.*.id: [trigger]
      own.inputs.*.name: [Mine, loop_back]
      own.inputs.*.dataType: [trigger, trigger]
      own.inputs.*.exposedByDefault: [absent, absent]

  - name: a processor's own port of a reserved name is kept as it is, and the type's word on the reserved one passes it by
    covers: [SCH-11, SCH-12, SCH-13, SCH-14, SCH-32, SCH-37]
    processors:
      t:
        parameters: {loop_back: {type: object}, trigger: {type: string}}
        outputs: {error: {title: Fault}, tool: {title: Gadget}, trigger: {title: Done, type: boolean}}
        type: {tool_exposed: true, reserved_port_exposure: {loop_back_input: false, trigger_input: false}}
      agent: {capabilities: [takes_tools, is_start, is_terminal], type: {tool_exposed: true}}
    serves:
      t.inputs.*.id: [loop_back, trigger]
      t.inputs.*.dataType: [trigger, trigger]
      t.inputs.*.displayOrder: [absent, absent]
      t.inputs.*.exposedByDefault: [absent, absent]
      t.outputs.*.name: [Fault, Gadget, Done]
      t.outputs.trigger.dataType: trigger
      agent.inputs.*.dataType: [tool]
      agent.outputs.*.id: [tool, error]

  - name: a type shows or hides each reserved port
    covers: [SCH-16, SCH-15]
    processors:
      t:
        type:
          {tool_exposed: true, unified_input_exposed: true, unified_output_exposed: true,
           reserved_port_exposure: {input: true, loop_back_input: true, trigger_input: false, output: true, trigger_output: false, tool: true, error: true}}
      one:
        type: {tool_exposed: true, unified_input_exposed: true, unified_output_exposed: true, reserved_port_exposure: {error: true}}
    serves:
      t.inputs.*.exposedByDefault: [absent, absent, false]
      t.outputs.*.exposedByDefault: [absent, false, absent, absent]
      one.inputs.*.exposedByDefault: [false, false, absent]
      one.outputs.*.exposedByDefault: [false, absent, false, absent]

  - name: a type has each unified port only if it asks for it
    covers: [SCH-17, SCH-18]
    processors:
      takes: {parameters: {a: {}}, outputs: {x: {}}, type: {unified_input_exposed: true}}
      gives: {parameters: {a: {}}, outputs: {x: {}}, type: {unified_output_exposed: true}}
    serves:
      takes.inputs.*.id: [input, a, loop_back, trigger]
      takes.outputs.*.id: [x, trigger, error]
      gives.inputs.*.id: [a, loop_back, trigger]
      gives.outputs.*.id: [output, x, trigger, error]

  - name: a parameter that a stored type does not name is shown or hidden as its processor suggests
    covers: [EXPO-8]
    processors:
      t:
        parameters: {old: {}, added: {}, shy: {x-exposed-by-default: false}}
        type: {parameters: {old: {connectable: true}}}
    serves:
      t.inputs.added.exposedByDefault: absent
      t.inputs.shy.exposedByDefault: false

  - name: the unified ports come first, and list what they carry
    covers: [SCH-17, SCH-18, SCH-19, SCH-8]
    processors:
      t:
        parameters: {a: {}, fixed: {connectable: false}, concealed: {format: hidden}, older: {hidden: true}, trigger: {}, b: {x-exposed-by-default: false}}
        outputs: {x: {}, withheld: {exposed: false}, concealed: {hidden: true}, newer: {format: hidden}, trigger: {}, y: {}}
        type: {unified_input_exposed: true, unified_output_exposed: true}
    serves:
      t.inputs.*.id: [input, a, trigger, b, loop_back]
      t.inputs.input: {id: input, name: Input, type: input, dataType: json, required: false, description: "All inputs as one object: a, b.", exposedByDefault: false}
      t.outputs.*.id: [output, x, concealed, newer, trigger, y, error]
      t.outputs.output: {id: output, name: Output, type: output, dataType: json, required: false, description: "All outputs as one object: x, y.", exposedByDefault: false}

  - name: a type that lets a wire ask for confirmation has a port for it
    covers: [RT-GATE-9, RT-GATE-8]
    processors: {t: {type: {confirmation: {dynamic_controls: [require]}}}}
    serves:
      t.inputs.requiresConfirmation.exposedByDefault: false
      t.configSchema.properties.requiresConfirmation: absent
