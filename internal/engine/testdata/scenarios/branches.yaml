- name: a branch matches trimmed and in any case, and gates data and triggers alike
  covers: [BR-1, BR-3, BR-5, BR-2]
  workflow:
    nodes:
      gate: {type: route, config: {say: [" YES ", 3]}}
      taken: {type: step}
      data: {type: step}
      trigger: {type: step}
    edges: [gate.Yes -> taken.trigger, gate.no -> data.in, gate.no -> trigger.trigger]
  trace: gate= taken=
  skipped: {data: took the branch, trigger: took the branch}

- name: bare text is one branch, commas and all
  covers: [BR-3]
  workflow:
    nodes:
      gate: {type: route, config: {say: "a,b", branches: [{name: a}, {name: "a,b"}]}}
      a: {type: step}
      ab: {type: step}
    edges: [gate.a -> a.trigger, "gate.a,b -> ab.trigger"]
  trace: gate= ab=

- name: every branch of a list is taken, and a port is a branch in any case, even if an output has its name
  covers: [BR-1, BR-2, BR-3, BR-5]
  workflow:
    nodes:
      gate: {type: route, config: {in: 1, say: [a, b], branches: [{name: a}, {name: " B "}, {name: c}, {name: out}]}}
      a: {type: step}
      b: {type: step}
      c: {type: step}
      out: {type: step}
    edges: [gate.a -> a.in, {source: gate, sourceHandle: "gate-output- B ", target: b, targetHandle: b-input-trigger}, gate.C -> c.trigger, gate.out -> out.in]
  trace: gate=1 a= b=

- name: bare text is trimmed too, and empty text or a list with no text decides nothing
  covers: [BR-1, BR-2, BR-3]
  workflow:
    nodes:
      bare: {type: route, config: {say: " NO "}}
      empty: {type: route, config: {say: ""}}
      odd: {type: route, config: {say: [1, true, [no]]}}
      a: {type: step}
      b: {type: step}
      c: {type: step}
      d: {type: step}
    edges: [bare.no -> a.trigger, bare.yes -> b.trigger, empty.yes -> c.trigger, odd.yes -> d.trigger]
  trace: bare= empty= odd= a= c= d=

- name: value ports, unnamed ports and an empty decision are never gated
  covers: [BR-1, BR-2, SG-10, BR-3]
  workflow:
    nodes:
      gate: {type: route, config: {in: 1}}
      silent: {type: route, config: {say: []}}
      value: {type: step}
      unnamed: {type: step}
      fired: {type: step}
      open: {type: step}
      unsaid: {type: step}
    edges: [gate.out -> value.in, {source: gate, target: unnamed}, gate.trigger -> fired.trigger, silent.yes -> open.trigger, gate.other -> unsaid.trigger]
    extra: {metadata: {unknown_names: warn}}
  trace: gate=1 silent= value=1 unnamed= fired= unsaid= open=

- name: with no branches configured, a port that the outputs hold is a value port
  covers: [BR-1, BR-2]
  workflow:
    nodes: {gate: {type: route, config: {say: left, branches: []}}, value: {type: step}, left: {type: step}, right: {type: step}, unnamed: {type: step}}
    edges: [gate.out -> value.in, gate.left -> left.trigger, gate.right -> right.trigger, {source: gate, target: unnamed}]
    extra: {metadata: {unknown_names: warn}}
  trace: gate= value= left= unnamed=

- name: a decision that no port carries fails the gateway
  covers: [BR-4]
  workflow:
    nodes: {gate: {type: route, config: {say: maybe}}}
  trace: gate!no_matching_branch
  status: failed
  error: 'gate: The gateway chose "maybe", and its branches are yes, no.'

- name: a condition on an edge never routes
  covers: [EDGE-8, SG-9]
  workflow:
    max_rounds: 2
    nodes: {head: {type: step}, tail: {type: step}}
    edges:
      - {source: head, sourceHandle: head-output-out, target: tail, targetHandle: tail-input-in, extra: {data: {condition: "false"}}}
      - {source: tail, sourceHandle: tail-output-out, target: head, targetHandle: head-input-loop_back, extra: {data: {condition: "false"}}}
  trace: head= tail= head= tail=
  warnings: [limit of 2 rounds]

- name: two gateways into one node, both true
  covers: [H1]
  workflow: &two_gateways
    inputs: {left: left.in, right: right.in}
    nodes:
      left: {type: route, config: {yes_on: [true]}}
      right: {type: route, config: {yes_on: [true]}}
      slow: {type: wait, config: {value: L, ms: 100}}
      fast: {type: step, config: {value: R}}
      both: {type: step}
      settled: {type: join, inputs: [l, r], config: {wait_for: settled}}
    edges:
      - left.yes -> slow.trigger
      - right.yes -> fast.trigger
      - slow.out -> both.a
      - fast.out -> both.b
      - slow.out -> settled.l
      - fast.out -> settled.r
  inputs: {left: true, right: true}
  trace: left=true right=true fast=R slow=L both=["L","R"] settled={"l":"L","r":"R"}
  skipped: {}

- name: two gateways into one node, only the slow arm
  covers: [H1]
  workflow: *two_gateways
  inputs: {left: true, right: false}
  trace: left=true right=false slow=L settled={"l":"L"}
  skipped: {fast: '"right" took the branch "no"', both: '"fast" did not run'}

- name: two gateways into one node, only the fast arm
  covers: [H1]
  workflow: *two_gateways
  inputs: {left: false, right: true}
  trace: left=false right=true fast=R settled={"r":"R"}
  skipped: {slow: '"left" took the branch "no"', both: '"slow" did not run'}

- name: two gateways into one node, neither
  covers: [H1]
  workflow: *two_gateways
  inputs: {left: false, right: false}
  trace: left=false right=false
  skipped: {slow: '"left" took', fast: '"right" took', both: '"slow" did not run, and "fast" did not run', settled: did not run}

- name: both arms of one gateway into one port
  covers: [DATA-4, H1]
  workflow:
    nodes:
      gate: {type: route}
      yes: {type: step, config: {value: Y}}
      no: {type: wait, config: {value: N, ms: 30}}
      use: {type: step}
    edges: [gate.yes -> yes.trigger, gate.no -> no.trigger, yes.out -> use.in, no.out -> use.in]
  trace: gate= no=N use=N

- name: a join on any goes on at the first arrival, and runs once
  racy: true
  workflow:
    nodes:
      slow: {type: wait, config: {value: S, ms: 100}}
      fast: {type: wait, config: {value: F, ms: 10}}
      race: {type: join, inputs: [s, f], config: {wait_for: any}}
      after: {type: wait, config: {ms: 10}}
    edges: [slow.out -> race.s, fast.out -> race.f, race.list -> after.in]
  trace: fast=F race={"f":"F"} after=["F"] slow=S
  takes_ms: 100

- name: a join on two of three, and what follows it waits until it has run
  racy: true
  workflow:
    nodes:
      a: {type: wait, config: {value: A, ms: 10}}
      b: {type: wait, config: {value: B, ms: 300}}
      c: {type: wait, config: {value: C, ms: 20}}
      early: {type: step}
      quorum: {type: join, inputs: [a, b, c], config: {wait_for: 2}}
      after: {type: step}
    edges: [a.out -> quorum.a, b.out -> quorum.b, c.out -> quorum.c, quorum.list -> after.in, early.trigger -> after.trigger]
  trace: early= a=A c=C quorum={"a":"A","c":"C"} after=["A","C"] b=B

- name: a join on all needs every trigger too
  workflow:
    nodes: {gate: {type: route}, all: {type: join}}
    edges: [gate.yes -> all.trigger, gate.no -> all.trigger]
  trace: gate=
  skipped: {all: took the branch}
