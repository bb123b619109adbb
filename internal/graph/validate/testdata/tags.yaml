processors:
  t:
    capabilities: [resolves_flow_tags]
    parameters: {in: {}, count: {type: integer}, code: {x-flow-tags: false}}
    outputs: {out: {}, shy: {x-exposed-by-default: false}}
cases:
  - name: tags read what is upstream, the inputs and the run, and expose what they use
    load: true
    file:
      inputs: {city: null}
      nodes:
        a: {type: t, label: First}
        b: {type: t}
        c: {type: t, config: {count: '{{ "First".shy.n }}', in: '{{ inputs.city }} {{ run.id }} {{ "b" }}', code: '{{ "nobody".x }}'}}
      edges: [a.trigger -> b.trigger, b.trigger -> c.trigger]

  - name: tags that read nothing
    file:
      nodes:
        a: {type: t, label: Twin}
        b: {type: t, label: Twin}
        aside: {type: t}
        c: {type: t, config: {in: ['{{ "aside".out }}', '{{ "Twin".out }}', '{{ "a".otu }}', '{{ inputs.city }}', '{{ run.ib }}']}}
      edges: [a.trigger -> c.trigger, b.trigger -> c.trigger]
    problems:
      - TAG_NOT_UPSTREAM node.c.config.in | Connect that node
      - "TAG_AMBIGUOUS node.c.config.in | a, b"
      - R7_EDGE_PORT_MISSING node.c.config.in | Did you mean "out"?
      - TAG_UNKNOWN_NAME node.c.config.in | inputs.city
      - TAG_UNKNOWN_NAME node.c.config.in | Did you mean "id"?

  - name: near misses are pointed out
    nodes: [{id: a, type: t, config: {in: "{{ item.x }}"}}, {id: b, type: t, config: {in: "{{ a.out }}", count: '{{ "a".shy }}'}}]
    edges: [a.trigger -> b.trigger]
    problems:
      - warning TAG_IS_TEXT node.a.config.in | current_item
      - warning TAG_IS_TEXT node.b.config.in | double quotes
      - warning TAG_HIDDEN_OUTPUT node.b.config.count
