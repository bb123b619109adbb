- name: plan order is depth and then definition order
  covers: [CMP-8, ORC-9]
  workflow:
    nodes: {z: {type: step}, y: {type: step, config: {value: 1}}, x: {type: step}, w: {type: step, config: {value: 2}}}
    edges: [y.out -> x.in, w.out -> z.in]
  trace: y=1 w=2 x=1 z=2

- name: a node comes after the longest path to it, of data or of triggers, and ties go by neither id nor edge
  covers: [CMP-7, CMP-8]
  workflow:
    nodes: {last: {type: step}, z: {type: step}, a: {type: step}, first: {type: step, config: {value: 1}}}
    edges: [first.out -> last.in, first.trigger -> a.trigger, first.out -> z.in, a.trigger -> last.trigger]
  trace: first=1 z=1 a= last=1

- name: a wire beats a setting, even with null, and an unwired port keeps its setting
  covers: [DATA-1, CFG-4, CFG-5, CFG-7, H33, DATA-2]
  workflow:
    nodes:
      none: {type: step}
      one: {type: step, config: {value: 1}}
      wired: {type: step, config: {in: saved}}
      nulled: {type: step, config: {in: saved}}
      unwired: {type: step, config: {in: saved}}
    edges: [one.out -> wired.in, none.out -> nulled.in]
  trace: none= one=1 unwired=saved nulled= wired=1

- name: an edge with no value or no port delivers nothing
  covers: [DATA-1, EDGE-2]
  workflow:
    nodes: {gate: {type: route, config: {in: 1}}, absent: {type: step, config: {in: saved}}, bare: {type: step, config: {in: saved}}}
    edges:
      - gate.no -> absent.in
      - {source: gate, target: bare}
      - {source: gate, sourceHandle: out, target: bare, targetHandle: bare-input-a}
      - {source: gate, sourceHandle: gate-output-out, target: bare, targetHandle: in}
  trace: gate=1 absent=saved bare=saved

- name: the last source in run order wins a port, however slow the other is
  covers: [DATA-2]
  workflow:
    nodes:
      first: {type: wait, config: {value: first, ms: 50}}
      last: {type: wait, config: {value: last, ms: 1}}
      use: {type: step}
    edges: [last.out -> use.in, first.out -> use.in]
  trace: last=last first=first use=last
  warnings: ['use: The port "in" got 2 values, and keeps the last, from "last"']

- name: the deeper source wins a port, even with null, and one that was not taken is no rival
  covers: [DATA-2]
  workflow:
    nodes: {deep: {type: step}, gate: {type: route, config: {in: 1}}, untaken: {type: step}, use: {type: step, config: {in: saved}}}
    edges: [gate.no -> deep.trigger, gate.yes -> untaken.trigger, deep.out -> use.in, gate.out -> use.in, untaken.out -> use.in]
  trace: gate=1 deep= use=
  warnings: ['got 2 values, and keeps the last, from "deep"']

- name: a trigger carries no data, and any one is enough
  covers: [DATA-3, DATA-4, EDGE-3, CMP-4, CMP-7, SCH-38, BR-7]
  workflow:
    nodes: {gate: {type: route, config: {in: 1}}, untaken: {type: step, config: {value: x}}, use: {type: step}}
    edges: [gate.yes -> untaken.trigger, gate.out -> use.trigger, untaken.trigger -> use.trigger, untaken.out -> use.in]
  trace: gate=1 use=

- name: with no trigger every wired port must be filled
  covers: [DATA-4, BR-7, ORC-9]
  workflow:
    nodes: {gate: {type: route, config: {in: 1}}, untaken: {type: step}, use: {type: step}}
    edges: [gate.yes -> untaken.trigger, gate.out -> use.a, untaken.out -> use.b]
  trace: gate=1
  skipped:
    untaken: 'branch_not_active: Skipped because "gate" took the branch "no"'
    use: 'branch_not_active: Skipped because "untaken" did not run'

- name: a fast trigger waits for slow data
  covers: [H1, CMP-7, ORC-9, DATA-4]
  workflow:
    nodes: {fast: {type: step}, slow: {type: wait, config: {value: late, ms: 100}}, use: {type: step}}
    edges: [fast.trigger -> use.trigger, slow.out -> use.in]
  trace: fast= slow=late use=late

- name: a launch input lies under what an edge delivers
  covers: [DATA-6, MAN-11]
  workflow:
    inputs: {one: use.a, two: use.b}
    nodes: {source: {type: step}, use: {type: step}, other: {type: step}}
    edges: [source.out -> use.b]
  inputs: {one: 1, two: 2}
  trace: source= other= use=[1,null]

- name: outputs are by declared name, null counts, and a skipped node's is absent
  covers: [MAN-17]
  workflow:
    nodes: {gate: {type: route, config: {in: 1}}, nothing: {type: step}, untaken: {type: step}, start: {type: trigger}}
    edges: [gate.yes -> untaken.trigger]
    outputs: {null_value: nothing.out, skipped: untaken.out, one: gate.out, unproduced: start.cron}
  trace: gate=1 nothing= start
  outputs: {null_value: null, one: 1}
  warnings: ['The output "unproduced" is absent']

- name: notes and tool-only nodes never run, and tool edges hold nothing up
  covers: [CMP-6, EDGE-7, DATA-5, EDGE-5, DATA-10]
  workflow:
    nodes:
      note: {type: note}
      tool: {type: step}
      both: {type: step, config: {value: 1}}
      agent: {type: tool_invoke}
      after: {type: step}
    edges:
      - {source: tool, sourceHandle: tool-output-tool, target: agent, targetHandle: agent-input-tool}
      - {source: both, sourceHandle: both-output-out, target: agent, targetHandle: agent-input-tool_calls, extra: {data: {edgeType: tool_availability}}}
      - both.out -> after.in
    extra: {metadata: {unknown_names: warn}}
  trace: both=1 agent after=1
  skipped: {}

- name: a hidden output is stripped before the unified port, tags and results
  covers: [EXPO-11, EXPO-12, EXPO-13, EXPO-14, DATA-9]
  types:
    - {id: unified, executor_plugin: route, unified_output_exposed: true}
    - {id: withheld, executor_plugin: step, outputs: {out: {exposed: false}}}
  workflow:
    nodes:
      gate: {type: unified, config: {in: 1, ports: {outputs: [{id: out, exposed: false}]}}}
      forced: {type: withheld, config: {value: 1, ports: {outputs: [{id: out, exposed: true}]}}}
      whole: {type: step, config: {value: 2}}
      use: {type: step, config: {b: '{{ "gate" }}'}}
    edges: [gate.output -> use.trigger, whole.output -> use.a]
  trace: gate forced whole=2 use=[{"out":2},{"active_branches":["no"],"output":{"active_branches":["no"]}}]
  results: {forced: {}}

- name: the unified input fills open ports, under those wired one by one
  covers: [CFG-16, CFG-17]
  workflow:
    nodes:
      object: {type: step, config: {value: {a: packed, b: packed, value: smuggled, unknown: 1}}}
      single: {type: step, config: {value: wired}}
      use: {type: step, config: {ports: {inputs: [{id: value, exposed: false}]}}}
      scalar: {type: step, config: {in: saved}}
    edges: [object.out -> use.input, single.out -> use.b, single.out -> scalar.input]
  trace: object={"a":"packed","b":"packed","value":"smuggled","unknown":1} single=wired use=["packed","wired"] scalar=saved
  warnings: ['scalar: The port "input" received string and not an object']

- name: only the trigger that fired runs
  covers: [ORC-8]
  workflow: &triggers
    nodes: {one: {type: trigger}, two: {type: trigger}, use: {type: step}, plain: {type: step}}
    edges: [one.data -> use.in, two.data -> use.in]
  trigger: one
  event: {id: 7}
  trace: one plain= use={"id":7}
  skipped: {two: another trigger fired}

- name: with none named, every trigger runs
  covers: [ORC-8]
  workflow: *triggers
  trace: one two plain= use={}
  warnings: [got 2 values]

- name: eight branches overlap
  workflow:
    nodes:
      a: &slow {type: wait, config: {ms: 100}}
      b: *slow
      c: *slow
      d: *slow
      e: *slow
      f: *slow
      g: *slow
      h: *slow
  takes_ms: 100
  trace: any

- name: crossed chains do not wait for each other
  workflow:
    nodes:
      a1: {type: wait, config: {ms: 1000}}
      a2: {type: wait, config: {ms: 10}}
      b1: {type: wait, config: {ms: 10}}
      b2: {type: wait, config: {ms: 999}}
    edges: [a1.out -> a2.in, b1.out -> b2.in]
  takes_ms: 1010
  trace: b1= a1= b2= a2=

- name: a node's own output port is never stripped
  covers: [EXPO-11, DYN-6]
  workflow:
    nodes: {map: {type: data_mapper, outputs: {own: "1"}, config: {ports: {outputs: [{id: own, exposed: false}]}}}}
  trace: any
  results: {map: {own: 1}}

- name: a trigger brings none of its source's outputs, even those named like a port
  covers: [DATA-3]
  workflow:
    nodes: {map: {type: data_mapper, outputs: {a: "1", value: "2"}}, use: {type: step}}
    edges: [map.trigger -> use.trigger]
  trace: any
  results: {use: {out: null}}

- name: data does not run a node whose trigger is not taken
  covers: [BR-7, CMP-7]
  workflow:
    nodes: {gate: {type: route, config: {in: 1}}, use: {type: step}}
    edges: [gate.yes -> use.trigger, gate.out -> use.in]
  trace: gate=1
  skipped: {use: 'branch_not_active: Skipped because "gate" took the branch "no"'}

- name: a trigger from a node that did not run gives the same reason, on direct sync too
  covers: [BR-7]
  workflow:
    strategy: synchronous
    nodes: {gate: {type: route}, untaken: {type: step}, below: {type: step}}
    edges: [gate.yes -> untaken.trigger, untaken.trigger -> below.trigger]
  trace: gate=
  skipped: {untaken: branch_not_active, below: 'branch_not_active: Skipped because "untaken" did not run'}
