- name: each call is a job of its tool, and its caller gets the results in order
  covers: [DATA-12, RT-TOOL-1, EDGE-7, ERR-9, RT-GATE-6, RT-TOOL-3]
  workflow:
    nodes:
      slow: {type: effect, config: {ms: 30, requiresConfirmation: waive}}
      fails: {type: step, config: {fail_on: [1]}}
      invoke:
        type: tool_invoke
        config:
          tool_calls:
            - {tool_call_id: a, name: slow, args: {in: 1}}
            - {id: b, function: {name: slow, arguments: '{"in": 2}'}}
            - {tool_call_id: c, name: Fails, args: {in: 1}}
    edges: [slow.tool -> invoke.tool, fails.tool -> invoke.tool]
    outputs: {results: invoke.tool_results, messages: invoke.tool_messages, ok: invoke.ok}
  trace: any
  takes_ms: 30
  racy: true
  outputs:
    results:
      - {tool_call_id: a, name: slow, success: true, data: {out: 1}, error: null}
      - {tool_call_id: b, name: slow, success: true, data: {out: 2}, error: null}
      - {tool_call_id: c, name: Fails, success: false, data: {}, error: cannot take 1}
    messages:
      - {role: tool, content: '{"out":1}', tool_call_id: a}
      - {role: tool, content: '{"out":2}', tool_call_id: b}
      - {role: tool, content: "Error: cannot take 1", tool_call_id: c, is_error: true}
    ok: false

- name: toolboxes are flattened, and a model sees only what it may fill
  covers: [DATA-10, DATA-11, EXPO-15, CMP-9, DATA-12]
  workflow:
    nodes:
      source: {type: step, config: {value: 1}}
      add: {type: calculator, config: {instanceTitle: "Add, please!", instanceDescription: Adds., operation: add}}
      fed: {type: step, config: {a: 1, b: 2, ports: {inputs: [{id: b, exposed: true}, {id: ms, exposed: false}, {id: flaky, exposed: false}, {id: retry_after, exposed: false}]}}}
      inner: {type: toolbox}
      outer: {type: flowdrop_node_processor_toolbox}
      list: {type: offers}
    edges: [source.out -> fed.in, add.tool -> inner.tool, add.tool -> outer.tool, inner.tool -> outer.tool, fed.tool -> outer.tool, outer.tool -> list.tool]
    inputs: {v: fed.value}
    outputs: {tools: list.out}
  trace: any
  outputs:
    tools:
      - name: add_please
        description: Adds.
        schema: {type: object, properties: {values: {type: array, description: The numbers. Text that is a number counts as one., items: {}}}, required: []}
      - name: fed
        description: step
        schema: {type: object, properties: {b: {description: B, default: 2}, fail_on: {type: array, description: Fail on, items: {}}}, required: []}

- name: a model may fill a port that its node shows and no other, and a trigger feeds none
  covers: [EXPO-15, SCH-2]
  types:
    - {id: closed, executor_plugin: show, tool_exposed: true, parameters: {in: {connectable: true, exposed_by_default: false}, value: {configurable: true}}}
  workflow:
    nodes:
      first: {type: step}
      shut: {type: closed}
      opened: {type: closed, config: {ports: {inputs: [{id: in, exposed: true}]}}}
      needy: {type: show}
      list: {type: offers}
    edges: [first.trigger -> needy.trigger, shut.tool -> list.tool, opened.tool -> list.tool, needy.tool -> list.tool]
    outputs: {tools: list.out}
  trace: any
  outputs:
    tools:
      - {name: shut, description: closed, schema: {type: object, properties: {}, required: []}}
      - {name: opened, description: closed, schema: {type: object, properties: {in: {description: In}}, required: []}}
      - {name: needy, description: show, schema: {type: object, properties: {in: {description: In}, value: {description: Value}}, required: [in]}}

- name: a tool's hidden output does not reach the model
  covers: [EXPO-14]
  workflow:
    nodes:
      quiet: {type: step, config: {value: private, ports: {outputs: [{id: out, exposed: false}]}}}
      invoke: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: quiet, args: {}}]}}
    edges: [quiet.tool -> invoke.tool]
    outputs: {results: invoke.tool_results}
  trace: quiet invoke
  outputs: {results: [{tool_call_id: a, name: quiet, success: true, data: {}, error: null}]}

- name: a tool gets its settings, its edges and the run's inputs, whatever the model says
  covers: [DATA-11, EXPO-15]
  workflow:
    nodes:
      invoke: {type: tool_invoke, config: {tool_calls: [{tool_call_id: x, name: pair, args: {a: 9, b: 9, fail_on: [9], in: 9}}]}}
      late: {type: wait, config: {ms: 50, value: 1}}
      pair: {type: step, config: {fail_on: [0]}}
    edges: [late.out -> pair.a, pair.tool -> invoke.tool]
    inputs: {b: pair.b}
  inputs: {b: 2}
  trace: late=1 pair=[1,2] invoke
  warnings: ['gave "a" to the tool "pair". It may not', 'gave "b"', 'gave "fail_on"']

- name: an empty setting leaves its parameter to the model
  covers: [DATA-11]
  workflow:
    nodes:
      pair: {type: step, config: {a: "", b: []}}
      invoke: {type: tool_invoke, config: {tool_calls: [{name: pair, args: {a: 1, b: 2}}]}}
    edges: [pair.tool -> invoke.tool]
  trace: pair=[1,2] invoke

- name: a tool whose source did not run does without it
  workflow:
    nodes:
      pick: {type: route}
      never: {type: step, config: {value: 1}}
      echo: {type: step}
      invoke: {type: tool_invoke, config: {tool_calls: [{name: echo, args: {in: 5}}]}}
    edges: [pick.yes -> never.trigger, never.out -> echo.value, echo.tool -> invoke.tool]
  trace: pick= echo=5 invoke

- name: a tool in a loop is fed in each round, and may be fed by what follows its caller
  covers: [DATA-12, CMP-5]
  workflow:
    nodes:
      each: {type: foreach, config: {items: [1, 2]}}
      twice: {type: step}
      invoke: {type: tool_invoke, config: {tool_calls: [{name: pair, args: {}}]}}
      after: {type: step}
      pair: {type: step}
    edges:
      - each.current_item -> twice.in
      - twice.out -> pair.a
      - after.out -> pair.b
      - pair.tool -> invoke.tool
      - each.current_item -> invoke.trigger
      - invoke.ok -> after.in
      - after.out -> each.loop_back
  trace: each=1 twice=1 pair=[1,null] invoke after=true each=2 twice=2 pair=[2,true] invoke after=true each=[true,true]

- name: a consumer with no tool wired gets none of another's, nor does a node that takes none
  covers: [DATA-12]
  workflow:
    nodes: {add: {type: calculator}, wired: {type: offers}, bare: {type: offers}, other: {type: pries}}
    edges: [add.tool -> wired.tool]
    outputs: {tools: bare.out, others: other.out}
  trace: any
  outputs: {tools: [], others: []}

- name: a node may be a tool and a step too
  covers: [EDGE-7]
  workflow:
    nodes:
      both: {type: step, config: {in: 1, ports: {inputs: [{id: in, exposed: true}]}}}
      invoke: {type: tool_invoke, config: {tool_calls: [{name: both, args: {in: 2}}]}}
      after: {type: step}
    edges: [both.tool -> invoke.tool, both.out -> after.in, invoke.trigger -> after.trigger]
  trace: both=1 both=2 invoke after=1

- name: bad calls go back to the model
  covers: [RT-TOOL-10, SCH-2, RT-TOOL-8]
  workflow:
    nodes:
      add: {type: calculator, config: {operation: add}}
      invoke:
        type: tool_invoke
        config:
          tool_calls:
            - {tool_call_id: a, name: subtract, args: {}}
            - {tool_call_id: b, name: add, args: '{"values": [1,'}
            - {tool_call_id: c, name: add, args: {numbers: [1]}}
            - {tool_call_id: d, name: draw, args: {in: null}}
            - {tool_call_id: e, name: add, args: {values: '{"a": 1}'}}
            - {tool_call_id: f, name: " "}
            - 7
      draw: {type: show}
    edges: [add.tool -> invoke.tool, draw.tool -> invoke.tool]
    outputs: {told: invoke.tool_messages, any: invoke.executed_any, executed: invoke.executed}
  trace: add!invalid_parameter invoke
  warnings: [2 of the calls named no tool]
  outputs:
    told:
      - {role: tool, content: 'Error: "subtract" is not an available tool. The tools are: add, draw.', tool_call_id: a, is_error: true}
      - {role: tool, content: 'Error: The arguments are not a JSON object: {"values": [1,', tool_call_id: b, is_error: true}
      - {role: tool, content: 'Error: The tool has no argument "numbers". Its arguments are: values.', tool_call_id: c, is_error: true}
      - {role: tool, content: 'Error: The argument "in" is required.', tool_call_id: d, is_error: true}
      - {role: tool, content: 'Error: The parameter "values" must be a list, not text.', tool_call_id: e, is_error: true}
    any: true
    executed: [a, b, c, d, e]

- name: JSON in a text is read only where the schema wants it, and entities are decoded
  covers: [RT-TOOL-8]
  workflow:
    nodes:
      add: {type: calculator, config: {operation: add}}
      echo: {type: step}
      invoke:
        type: tool_invoke
        config:
          tool_calls:
            - {name: add, args: {values: "[2, 3]"}}
            - {name: echo, args: {in: "[2,3]"}}
            - {name: echo, args: {in: {"&lt;": ["&amp;lt;b&#62;", "?a=1&copy=2&copyright;"]}}}
            - {name: echo, args: {in: "&amp;amp;amp;amp;amp;amp;"}}
    edges: [add.tool -> invoke.tool, echo.tool -> invoke.tool]
    outputs: {told: invoke.tool_messages}
  trace: any
  outputs:
    told:
      - {role: tool, content: "5"}
      - {role: tool, content: '{"out":"[2,3]"}'}
      - {role: tool, content: '{"out":{"&lt;":["<b>","?a=1&copy=2&copyright;"]}}'}
      - {role: tool, content: '{"out":"&amp;"}'}

- name: an object is read from text too, but never the other shape, and what was read is unescaped
  covers: [RT-TOOL-8]
  workflow:
    nodes:
      echo: {type: data_mapper, config: {dynamicInputs: [{name: o, dataType: json}, {name: l, dataType: array}]}, outputs: {result: '[o, l]'}}
      invoke:
        type: tool_invoke
        config:
          tool_calls:
            - {name: echo, args: {o: '{"k": "&#x41;&apos;&hearts;"}', l: '["&lt;"]'}}
            - {name: echo, args: {o: '[1]', l: '{"k": 1}'}}
            - {name: echo, args: {o: '{"k"', l: '5'}}
    edges: [echo.tool -> invoke.tool]
    outputs: {told: invoke.tool_messages}
  trace: any
  outputs:
    told:
      - {role: tool, content: '[{"k":"A''♥"},["<"]]'}
      - {role: tool, content: '["[1]","{\"k\": 1}"]'}
      - {role: tool, content: '["{\"k\"","5"]'}

- name: an id runs once in a run, and a call with none always does
  covers: [RT-TOOL-9, RT-TOOL-10]
  workflow:
    nodes:
      echo: {type: step}
      first: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: echo, args: {in: 1}}, {tool_call_id: a, name: echo, args: {in: 2}}]}}
      again: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: echo, args: {in: 3}}]}}
      bare: {type: tool_invoke, config: {tool_calls: [{name: echo, args: {in: 4}}, {name: echo, args: {in: 4}}]}}
      none: {type: tool_invoke}
    edges:
      - echo.tool -> first.tool
      - echo.tool -> again.tool
      - echo.tool -> bare.tool
      - first.trigger -> again.trigger
      - again.trigger -> bare.trigger
      - bare.trigger -> none.trigger
    outputs:
      first_ran: first.executed
      first_skipped: first.skipped
      told: again.tool_messages
      again_any: again.executed_any
      again_ok: again.ok
      bare_any: bare.executed_any
      bare_ran: bare.executed
      none_any: none.executed_any
  trace: echo=1 first again echo=4 echo=4 bare none
  outputs:
    {first_ran: [a], first_skipped: [a], told: [{role: tool, content: '{"out":1}', tool_call_id: a}], again_any: false, again_ok: true, bare_any: true, bare_ran: [], none_any: false}

- name: a failed or unknown call is not made again either, even after a pause, and its error is told again
  covers: [RT-TOOL-9, RT-TOOL-10]
  workflow:
    nodes:
      echo: {type: step, config: {fail_on: [1]}}
      first: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: echo, args: {in: 1}}, {tool_call_id: b, name: lost}]}}
      ask: {type: confirmation}
      again: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: echo, args: {in: 2}}, {tool_call_id: b, name: echo}]}}
    edges: [echo.tool -> first.tool, echo.tool -> again.tool, first.trigger -> ask.trigger, ask.True -> again.trigger]
  answers: [true]
  trace: echo!node_failed first ask again
  results:
    again:
      tool_results:
        - {tool_call_id: a, name: echo, success: false, data: {}, error: cannot take 1}
        - {tool_call_id: b, name: echo, success: false, data: {}, error: '"lost" is not an available tool. The tools are: echo.'}
      ok: false
      executed_any: false
      skipped: [a, b]

- name: a call to no known tool is new work, a malformed one is not, and the ids and artifacts are hidden ports
  covers: [RT-TOOL-3, RT-TOOL-10]
  workflow:
    nodes:
      unknown: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: lost}]}}
      malformed: {type: tool_invoke, config: {tool_calls: [{tool_call_id: b, name: ""}, {tool_call_id: c, name: [x]}, text]}}
    outputs: {any: unknown.executed_any, ids: unknown.executed}
  trace: any
  outputs: {any: true, ids: [a]}
  results: {malformed: {tool_results: [], ok: true, executed_any: false, skipped: []}}
  warnings: [3 of the calls named no tool]

- name: two nodes that make one call at once share its job
  covers: [RT-TOOL-9, RT-TOOL-10, RT-GATE-2]
  workflow:
    nodes:
      pay: {type: effect}
      one: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: pay, args: {in: 1}}]}}
      two: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: pay, args: {in: 1}}]}}
    edges: [pay.tool -> one.tool, pay.tool -> two.tool]
    outputs: {one: one.executed_any, two: two.skipped}
  answers: [true]
  racy: true
  trace: pay=1 one two
  outputs: {one: true, two: [a]}

- name: a declined call is an error for the model, and the workflow's waiver does not reach a tool
  covers: [RT-GATE-5, RT-GATE-6, RT-GATE-1, RT-GATE-7, ERR-9]
  workflow:
    confirm: false
    nodes:
      pay: {type: effect}
      invoke: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: pay, args: {in: 500}}]}}
    edges: [pay.tool -> invoke.tool]
    outputs: {told: invoke.tool_messages}
  answers: [false]
  asks: ['"arguments":{"in":500},"tool":"pay","tool_call_id":"a"']
  trace: pay!confirmation_declined invoke
  outputs:
    told: [{role: tool, content: 'Error: A person declined this call to "pay", so it did not run. Do not repeat it unless you are asked to.', tool_call_id: a, is_error: true}]

- name: an approved call runs with its arguments, and the same call under a new id asks again
  covers: [RT-GATE-1, RT-GATE-2, RT-GATE-5, RT-GATE-12]
  workflow:
    nodes:
      pay: {type: effect, config: {fail_on: [private], ports: {inputs: [{id: fail_on, exposed: false}]}}}
      first: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: pay, args: {in: 5}}]}}
      again: {type: tool_invoke, config: {tool_calls: [{tool_call_id: b, name: pay, args: {in: 5}}]}}
    edges: [pay.tool -> first.tool, pay.tool -> again.tool, first.trigger -> again.trigger]
  answers: [true, false]
  asks: ['"arguments":{"in":5},"tool":"pay","tool_call_id":"a"', '"arguments":{"in":5},"tool":"pay","tool_call_id":"b"']
  racy: true
  trace: pay=5 first pay!confirmation_declined again
  routed: [pay]

- name: artifacts go to the user, and never to the model
  covers: [RT-TOOL-1, RT-TOOL-2, RT-TOOL-3, RT-TOOL-6]
  workflow:
    nodes:
      chart: {type: show, config: {value: [{type: chart, payload: {x: 1}, tool_call_id: forged, more: 1}, {type: "", payload: {}}, {type: note, payload: text}]}}
      invoke: {type: tool_invoke, config: {tool_calls: [{tool_call_id: a, name: chart, args: {in: drawn}}]}}
    edges: [chart.tool -> invoke.tool]
    outputs: {told: invoke.tool_messages, results: invoke.tool_results, shown: invoke.tool_artifacts}
  trace: chart invoke
  warnings: ['An artifact "" of the call "a" to the tool "chart" was dropped: it needs a type', 'An artifact "note"']
  outputs:
    told: [{role: tool, content: drawn, tool_call_id: a}]
    results: [{tool_call_id: a, name: chart, success: true, data: {result: drawn}, error: null, artifacts: [{type: chart, payload: {x: 1}, tool_call_id: a}]}]
    shown: [{type: chart, payload: {x: 1}, tool_call_id: a}]

- name: every call's artifacts are kept, malformed ones apart, and a declined call has none
  covers: [RT-TOOL-1, RT-TOOL-2, RT-TOOL-3]
  workflow:
    nodes:
      chart: {type: show, config: {value: &made [{type: 7, payload: {}}, loose, {type: rows, payload: [1]}]}}
      asks: {type: show, confirm: true, config: {value: *made}}
      invoke: {type: tool_invoke, config: {tool_calls: [{id: a, name: chart, args: {in: 1}}, {id: b, name: asks, args: {in: 1}}, {id: c, name: chart, args: {in: 1}}]}}
    edges: [chart.tool -> invoke.tool, asks.tool -> invoke.tool]
    outputs: {shown: invoke.tool_artifacts}
  answers: [false]
  trace: any
  warnings: ['of the call "a"', 'of the call "c"']
  outputs: {shown: [{type: rows, payload: [1], tool_call_id: a}, {type: rows, payload: [1], tool_call_id: c}]}

- name: a tool retries by itself, and a secret in its result stays from the model
  workflow:
    nodes:
      busy: {type: step, config: {flaky: 1, maxRetries: 1, value: "key ${{ secrets.KEY }}"}}
      invoke: {type: tool_invoke, config: {tool_calls: [{name: busy}]}}
      unmask: {type: text_processor, config: {operation: uppercase, text: '{{ "invoke".tool_messages.0.content }}'}}
    edges: [busy.tool -> invoke.tool, invoke.trigger -> unmask.trigger]
    outputs: {told: unmask.text}
  trace: any
  outputs: {told: '{"OUT":"KEY <SECRET>"}'}

- name: a model's text is never a tag or a secret
  workflow:
    nodes:
      model: {type: json_to_data, config: {json: '[{"name": "echo", "args": {"in": "$\u007b\u007b secrets.KEY }} \u007b\u007b run.id }}"}}]'}}
      echo: {type: step}
      invoke: {type: tool_invoke}
    edges: [model.data -> invoke.tool_calls, echo.tool -> invoke.tool]
  trace: model echo=${{ secrets.KEY }} {{ run.id }} invoke

- name: JSON stays text for a parameter that is declared as text
  covers: [RT-TOOL-8]
  types: [{id: sayer, executor_plugin: 'flowdrop_node_processor:message_from_text', tool_exposed: true}]
  workflow:
    nodes:
      say: {type: sayer, config: {role: tool, text: hi, ports: {inputs: [{id: tool_call_id, exposed: true}]}}}
      invoke: {type: tool_invoke, config: {tool_calls: [{name: say, args: {tool_call_id: "[2,3]"}}]}}
    edges: [say.tool -> invoke.tool]
    outputs: {ok: invoke.ok}
  trace: any
  outputs: {ok: true}
