cases:
  - name: an entry's keys
    processors: {t: {capabilities: [is_note], type: {label: Note, description: Says., category: helpers, icon: "mdi:note", tags: {}}}}
    serves:
      t.keys:
        [id, node_type_id, name, type, supportedTypes, description, category, icon, plugin_version, enabled, tags, executor_plugin,
         inputs, outputs, config, configSchema, uiSchema, capabilities]
      t.name: Note
      t.tags: []
      t.capabilities: [is_note]

  - name: the type's flags sort parameters into ports and settings
    covers: [SCH-2, SCH-3, SCH-6, CFG-1]
    processors:
      t:
        capabilities: [is_start, is_note]
        parameters: {both: {}, port: {}, setting: {connectable: true, required: false}, neither: {required: true}}
        type:
          parameters:
            both: {configurable: true, connectable: true, required: true}
            port: {connectable: true, required: true}
            setting: {configurable: true, required: true}
            neither: {}
    serves:
      t.inputs.*.id: [both, port]
      t.inputs.*.required: [false, true]
      t.configSchema.properties.keys: [both, setting, instanceTitle, instanceDescription]
      t.configSchema.required: [setting]
      t.configSchema.properties.setting: {configurable: true, connectable: true, required: false}

  - name: only the type makes a parameter required, and one that is neither port nor setting is in no list
    covers: [SCH-2, SCH-6, CFG-1]
    processors:
      t:
        capabilities: [is_start, is_note]
        parameters: {port: {required: true}, setting: {required: true}, neither: {}}
        type: {parameters: {port: {connectable: true}, setting: {configurable: true}, neither: {required: true}}}
    serves: {t.inputs.*.required: [false], t.configSchema.required: [], t.configSchema.properties.setting.required: true}

  - name: a parameter that an imported type does not name is as its processor suggests
    covers: [SCH-2, CFG-1, EXPO-8]
    processors: {t: {parameters: {added: {x-exposed-by-default: false}, switch: {configurable: false, connectable: false}}, type: {parameters: {}}}}
    serves: {t.inputs.*.id: [added, loop_back, trigger], t.inputs.added.exposedByDefault: false, t.configSchema.properties.switch: absent}

  - name: a hidden parameter is nowhere, unless it lists ports
    covers: [SCH-4]
    processors:
      t:
        capabilities: [is_start, is_note]
        parameters: {a: {format: hidden, default: 1}, b: {hidden: true, default: 1}, branches: {format: hidden}}
    serves: {t.inputs: [], t.config: {branches: []}, t.configSchema.properties.keys: [branches, instanceTitle, instanceDescription]}

  - name: no flag of a type brings a hidden parameter back, and a hidden list of ports still needs one
    covers: [SCH-4, CFG-18]
    processors:
      t:
        capabilities: [is_start, is_note]
        parameters: {a: {format: hidden}, b: {hidden: true}, c: {hidden: false}, dynamicInputs: {hidden: true}, dynamicOutputs: {format: hidden}, branches: {hidden: true}}
        type: {parameters: {a: {configurable: true, required: true, default: 1}, b: {connectable: true, required: true}, branches: {}}}
    serves:
      t.inputs.*.id: [c]
      t.config: {dynamicInputs: [], dynamicOutputs: []}
      t.configSchema.required: []
      t.configSchema.properties.keys: [c, dynamicInputs, dynamicOutputs, instanceTitle, instanceDescription]

  - name: a list of ports is a setting with a default, or nothing
    covers: [SCH-5, DYN-7]
    processors:
      t:
        capabilities: [is_start]
        parameters: &lists {dynamicInputs: {type: array, default: [processor]}, dynamicOutputs: {type: array, default: [processor]}, branches: {type: array}}
        type: {parameters: {dynamicInputs: {configurable: true, connectable: true, default: [type]}}}
      out:
        capabilities: [is_start, is_note]
        parameters: *lists
        type: {parameters: {dynamicInputs: {connectable: true}, dynamicOutputs: {}, branches: {configurable: true, default: {}}}}
    serves:
      t.inputs: []
      t.config: {dynamicInputs: [type], dynamicOutputs: [processor], branches: []}
      out.inputs: []
      out.config: {branches: []}
      out.configSchema.properties.keys: [branches, instanceTitle, instanceDescription]

  - name: the defaults are those of settings, and never null
    covers: [CFG-3, CFG-18, SCH-5, SCH-8]
    processors:
      t:
        parameters: {a: {default: processor}, b: {default: false}, c: {default: 0}, d: {default: ""}, e: {default: []}, none: {}, port: {default: 1, configurable: false}}
        type: {parameters: {a: {configurable: true, connectable: true, default: type}, b: {configurable: true, default: null}}}
    serves: {t.config: {a: type, b: false, c: 0, d: "", e: []}, t.configSchema.properties.a.default: type, t.inputs.a.defaultValue: type}

  - name: the type's word on exposure replaces the processor's
    covers: [EXPO-7]
    processors:
      t:
        parameters: {shown: {x-exposed-by-default: false}, shy: {}, sure: {x-exposed-by-default: true}}
        outputs: {shown: {x-exposed-by-default: false}, shy: {}}
        type:
          outputs: {shown: {exposed_by_default: true}, shy: {exposed_by_default: false}}
          parameters: {sure: {configurable: true, connectable: true, exposed_by_default: true}, shown: {configurable: true, connectable: true}, shy: {configurable: true, connectable: true, exposed_by_default: false}}
    serves:
      t.outputs.shown.exposedByDefault: absent
      t.outputs.shy.exposedByDefault: false
      t.configSchema.properties.sure.x-exposed-by-default: absent
      t.inputs.shown.exposedByDefault: absent
      t.inputs.shy.exposedByDefault: false
      t.configSchema.properties.shown.x-exposed-by-default: absent
      t.configSchema.properties.shy.x-exposed-by-default: false

  - name: several visual types make a setting, in place of the processor's
    covers: [SCH-20]
    processors:
      t: {parameters: {nodeType: {type: integer, default: 1}}, type: {visual_type: square, supported_visual_types: [default, square]}}
      one: {type: {visual_type: gateway, supported_visual_types: {}}}
      single: {type: {visual_type: square, supported_visual_types: [square]}}
      note: {capabilities: [is_note], type: {supported_visual_types: [default, square, note]}}
    serves:
      t.type: square
      t.supportedTypes: [default, square]
      t.config: {nodeType: square}
      t.configSchema.properties.nodeType:
        {type: string, enum: [default, square], default: square, x-group: general, title: Shape, description: How the editor draws the node.}
      one.supportedTypes: [gateway]
      one.config: {}
      single.config: {}
      single.configSchema.properties.nodeType: absent
      note.configSchema.properties.nodeType.enum: [default, square, note]
      one.configSchema.properties.nodeType: absent

  - name: the reserved settings
    covers: [SCH-21]
    processors:
      t: {}
      note: {capabilities: [is_note]}
      ends: {capabilities: [is_start, is_terminal]}
      own: {parameters: {maxRetries: &mine {title: Mine}, ports: *mine, instanceTitle: *mine, instanceDescription: *mine}}
    serves:
      t.configSchema.properties.keys: [instanceTitle, instanceDescription, maxRetries, retryDelay, requiresConfirmation, approval, ports]
      note.configSchema.properties.keys: [instanceTitle, instanceDescription]
      own.configSchema.properties.maxRetries.title: Mine
      own.configSchema.properties.ports.title: Mine
      own.configSchema.properties.instanceTitle.title: Mine
      own.configSchema.properties.instanceDescription.title: Mine
      ends.configSchema.properties.keys: [instanceTitle, instanceDescription, maxRetries, retryDelay, requiresConfirmation, approval, ports]

  - name: the groups have a fixed order, start closed, and each sorts its own fields
    covers: [SCH-23, SCH-31]
    processors:
      t:
        parameters:
          z: {x-group: advanced, x-config-order: 1.5}
          y: {x-group: advanced, x-config-order: 1.25}
          x: {x-group: advanced, x-display-order: 9}
          w: {x-group: advanced, x-config-order: 0}
    serves:
      t.uiSchema.elements.*.label: [Advanced, General, Execution, Ports]
      t.uiSchema.elements.*.defaultOpen: [false, false, false, false]
      t.uiSchema.elements.*.elements.*.scope:
        - ["#/properties/x", "#/properties/w", "#/properties/y", "#/properties/z"]
        - ["#/properties/instanceTitle", "#/properties/instanceDescription"]
        - ["#/properties/maxRetries", "#/properties/retryDelay", "#/properties/requiresConfirmation", "#/properties/approval"]
        - ["#/properties/ports"]
      t.configSchema.properties.keys: [z, y, x, w, instanceTitle, instanceDescription, maxRetries, retryDelay, requiresConfirmation, approval, ports]

  - name: the form has loose fields in order, and then closed groups
    covers: [SCH-23, SCH-31]
    processors:
      t:
        capabilities: [is_note]
        parameters:
          last: {x-config-order: 2}
          tie: {x-config-order: soon, x-group: unheard_of}
          a/b: {x-display-order: -9}
          first: {x-config-order: -1}
          late: {x-group: general, x-config-order: 1}
      flat: {capabilities: [is_note], parameters: {instanceTitle: {x-group: unheard_of, x-config-order: 1}, instanceDescription: {}}}
    serves:
      t.uiSchema:
        type: VerticalLayout
        elements:
          - {type: Control, scope: "#/properties/first"}
          - {type: Control, scope: "#/properties/tie"}
          - {type: Control, scope: "#/properties/a~1b"}
          - {type: Control, scope: "#/properties/last"}
          - type: Group
            label: General
            collapsible: true
            defaultOpen: false
            elements:
              - {type: Control, scope: "#/properties/instanceTitle"}
              - {type: Control, scope: "#/properties/instanceDescription"}
              - {type: Control, scope: "#/properties/late"}
      flat.uiSchema: null
      flat.configSchema.properties.keys: [instanceTitle, instanceDescription]
