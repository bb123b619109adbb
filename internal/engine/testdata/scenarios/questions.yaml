- name: a question holds only what must wait for it
  covers: [ORC-11, INT-1, INT-12]
  workflow: &question
    nodes:
      ask: {type: choice_input, config: {options: [tea, coffee]}}
      use: {type: step}
      slow: {type: wait, config: {ms: 100, value: S}}
      other: {type: step}
    edges: [ask.selected -> use.in, slow.out -> other.in]
    outputs: {drink: use.out, other: other.out}
  trace: slow=S other=S
  status: paused
  outputs: {other: S}

- name: the answer resumes the run
  covers: [INT-3]
  workflow: *question
  answers: [tea]
  trace: slow=S other=S ask use=tea
  outputs: {drink: tea, other: S}

- name: a side effect waits at its gate, which shows what it would be given
  covers: [RT-GATE-7, RT-GATE-12, RT-GATE-1]
  workflow:
    nodes:
      source: {type: step, config: {value: wired}}
      send: {type: effect, config: {a: 'Bearer ${{ secrets.KEY }}', b: credential, ports: {inputs: [{id: b, exposed: false}]}}}
    edges: [source.out -> send.in]
  trace: source=wired
  status: paused
  asks: ['"arguments":{"in":"wired","a":"<secret>"}']

- name: a secret deep in a value hides all of it, and a var or a wired value is shown
  covers: [RT-GATE-12]
  workflow:
    nodes:
      source: {type: step, config: {value: wired}}
      send: {type: effect, config: {in: '${{ secrets.KEY }}', a: [plain, {key: '${{ secrets.KEY }}'}], b: '${{ vars.LIMIT }}'}}
    edges: [source.out -> send.in]
  trace: source=wired
  status: paused
  asks: ['"arguments":{"in":"wired","a":"<secret>","b":"7"}']

- name: each job asks again, and a decline takes the error edge
  covers: [RT-GATE-4, RT-GATE-2, ERR-7]
  racy: true
  workflow:
    nodes:
      each: {type: foreach, config: {items: [5, 5]}}
      pay: {type: effect}
      declined: {type: step, config: {in: '{{ "pay".error.details.reason }}/{{ "pay".error.details.declined_by }}'}}
    edges: [each.current_item -> pay.in, pay.out -> each.loop_back, pay.error -> declined.trigger, declined.out -> each.loop_back]
  answers: [true, false]
  trace: each=5 pay=5 each=5 pay!confirmation_declined declined=declined/ada each=[5,"declined/ada"]

- name: a decline with no error edge fails the run, and is not retried
  covers: [RT-GATE-2, RT-GATE-4]
  workflow:
    nodes: {pay: {type: effect, config: {maxRetries: 2, retryDelay: 1}}}
  answers: [false]
  trace: pay!confirmation_declined
  takes_ms: 0
  status: failed
  error: 'pay: The confirmation was declined.'

- name: a mapping with no policy leaves it to the processor, and a choice may be a word or a boolean
  covers: [RT-GATE-7, RT-GATE-8, RT-GATE-10]
  racy: true
  types:
    - {id: risky, executor_plugin: effect, confirmation: {author_controls: [waive]}}
    - {id: calm, executor_plugin: step, confirmation: {author_controls: [require]}}
    - {id: never, executor_plugin: effect, requires_confirmation: false}
  workflow:
    nodes:
      risky: {type: risky}
      calm: {type: calm}
      never: {type: never}
      word_off: {type: risky, config: {requiresConfirmation: waive}}
      flag_off: {type: risky, config: {requiresConfirmation: false}}
      word_on: {type: calm, config: {requiresConfirmation: require}}
      flag_on: {type: never, config: {requiresConfirmation: true}}
  trace: any
  status: paused
  asks: ['"node_id":"risky"', '"node_id":"word_on"', '"node_id":"flag_on"']

- name: an allowed choice beats the policy, and the policy beats the processor
  covers: [RT-GATE-7, RT-GATE-8]
  racy: true
  types:
    - {id: trusted, executor_plugin: effect, confirmation: {policy: skip, author_controls: []}}
    - {id: locked, executor_plugin: step, confirmation: {policy: ask, author_controls: [require]}}
  workflow:
    nodes:
      waived: {type: effect, confirm: false}
      required: {type: step, confirm: true}
      trusted: {type: trusted, confirm: true, config: {ms: 1}}
      locked: {type: locked, confirm: false}
  trace: waived= trusted=
  status: paused
  asks: ['"node_id":"required"', '"node_id":"locked"']

- name: a workflow waives every gate that its policy allows
  covers: [RT-GATE-7]
  racy: true
  types: [{id: locked, executor_plugin: effect, confirmation: {policy: ask, author_controls: []}}]
  workflow:
    confirm: false
    nodes: {free: {type: effect}, locked: {type: locked}, required: {type: effect, confirm: true}}
  trace: free=
  status: paused
  asks: ['"node_id":"locked"', '"node_id":"required"']

- name: a wire can arm a gate and never disarm one
  covers: [RT-GATE-7, RT-GATE-9]
  types:
    - {id: armable, executor_plugin: step, confirmation: {policy: skip, dynamic_controls: [require]}}
    - {id: asking, executor_plugin: step, confirmation: {policy: ask, dynamic_controls: [require]}}
  workflow:
    nodes:
      odd: {type: step, config: {value: perhaps}}
      off: {type: step, config: {value: false}}
      armed: {type: armable}
      unarmed: {type: armable}
      asking: {type: asking}
      ungranted: {type: step}
    edges:
      - odd.out -> armed.requiresConfirmation
      - off.out -> unarmed.requiresConfirmation
      - off.out -> asking.requiresConfirmation
      - odd.out -> ungranted.requiresConfirmation
    extra: {metadata: {unknown_names: warn}}
  trace: odd=perhaps off=false ungranted= unarmed=
  status: paused
  asks: ['"node_id":"armed"', '"node_id":"asking"']

- name: a wire outranks a waiver, and nothing that says no arms a gate
  covers: [RT-GATE-7, RT-GATE-9]
  types: [{id: armable, executor_plugin: step, confirmation: {policy: ask, author_controls: [waive], dynamic_controls: [require]}}]
  workflow:
    nodes:
      each: {type: foreach, config: {items: [null, 0, "", "false", "0", true]}}
      pay: {type: armable, confirm: false, config: {value: paid}}
    edges: [each.current_item -> pay.requiresConfirmation, pay.out -> each.loop_back]
    extra: {metadata: {unknown_names: warn}}
  trace: each= pay=paid each=0 pay=paid each= pay=paid each=false pay=paid each=0 pay=paid each=true
  status: paused
  asks: ['"node_id":"pay"']
