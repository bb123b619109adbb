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

  - name: a parameter that an imported type does not name is as its processor suggests
    processors: {t: {parameters: {added: {x-exposed-by-default: false}, switch: {configurable: false, connectable: false}}, type: {parameters: {}}}}
    serves: {t.inputs.*.id: [added, loop_back, trigger], t.inputs.added.exposedByDefault: false, t.configSchema.properties.switch: absent}

  - name: a hidden parameter is nowhere, unless it lists ports
    covers: [SCH-4]
    processors:
      t:
        capabilities: [is_start, is_note]
        parameters: {a: {format: hidden, default: 1}, b: {hidden: true, default: 1}, branches: {format: hidden}}
    serves: {t.inputs: [], t.config: {branches: []}, t.configSchema.properties.keys: [branches, instanceTitle, instanceDescription]}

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
    covers: [CFG-3, CFG-18]
    processors:
      t:
        parameters: {a: {default: processor}, b: {default: false}, none: {}, port: {default: 1, configurable: false}}
        type: {parameters: {a: {configurable: true, connectable: true, default: type}, b: {configurable: true, default: null}}}
    serves: {t.config: {a: type, b: false}, t.configSchema.properties.a.default: type, t.inputs.a.defaultValue: type}

  - name: the type's word on exposure replaces the processor's
    covers: [EXPO-7]
    processors:
      t:
        parameters: {shown: {x-exposed-by-default: false}, shy: {}}
        type: {parameters: {shown: {configurable: true, connectable: true}, shy: {configurable: true, connectable: true, exposed_by_default: false}}}
    serves:
      t.inputs.shown.exposedByDefault: absent
      t.inputs.shy.exposedByDefault: false
      t.configSchema.properties.shown.x-exposed-by-default: absent
      t.configSchema.properties.shy.x-exposed-by-default: false

  - name: several visual types make a setting, in place of the processor's
    covers: [SCH-20]
    processors:
      t: {parameters: {nodeType: {type: integer, default: 1}}, type: {visual_type: square, supported_visual_types: [default, square]}}
      one: {type: {visual_type: gateway, supported_visual_types: {}}}
    serves:
      t.type: square
      t.supportedTypes: [default, square]
      t.config: {nodeType: square}
      t.configSchema.properties.nodeType:
        {type: string, enum: [default, square], default: square, x-group: general, title: Shape, description: How the editor draws the node.}
      one.supportedTypes: [gateway]
      one.config: {}
      one.configSchema.properties.nodeType: absent

  - name: the reserved settings
    covers: [SCH-21]
    processors: {t: {}, note: {capabilities: [is_note]}, own: {parameters: {maxRetries: {title: Mine}}}}
    serves:
      t.configSchema.properties.keys: [instanceTitle, instanceDescription, maxRetries, retryDelay, requiresConfirmation, approval, ports]
      note.configSchema.properties.keys: [instanceTitle, instanceDescription]
      own.configSchema.properties.maxRetries.title: Mine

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
