- name: a tag reads an upstream node by label or id, an input and the run
  workflow:
    id: tagged
    inputs: {who: {description: Read only by a tag}}
    nodes:
      source: {type: step, label: The "source", config: {value: {list: [{n: 9007199254740993}], odd key: 1.5}}}
      use:
        type: step
        config:
          in:
            whole: '{{ "The \"source\"".out.list[0].n }}'
            text: '{{"source".out.list.0}}/{{ "source".out["odd key"] }}/{{ inputs.who }}/{{ run.workflow_id }}'
            plain: '{{not.a.tag}}{{item.x}}'
    edges: [source.trigger -> use.trigger]
    outputs: {out: use.out}
  inputs: {who: Ada}
  trace: any
  outputs: {out: {whole: 9007199254740993, text: '{"n":9007199254740993}/1.5/Ada/tagged', plain: '{{not.a.tag}}{{item.x}}'}}

- name: text that arrives in a run is never scanned
  workflow:
    inputs: {text: source.in}
    nodes: {source: {type: step}, use: {type: step, config: {in: '<{{ "source".out }}>'}}}
    edges: [source.trigger -> use.trigger]
  inputs: {text: '${{secrets.KEY}}{{run.id}}'}
  trace: source=${{secrets.KEY}}{{run.id}} use=<${{secrets.KEY}}{{run.id}}>

- name: a number field takes numeric text, and otherwise its default with a warning
  workflow:
    nodes:
      source: {type: step, config: {value: {text: "3", blank: ""}}}
      numeric: {type: state_storage, config: {operation: increment, key: a, amount: '{{ "source".out.text }}'}}
      blank: {type: state_storage, config: {operation: increment, key: b, amount: '{{ "source".out.blank }}'}}
      missing: {type: state_storage, config: {operation: increment, key: c, amount: '{{ "source".out.none }}'}}
      var: {type: state_storage, config: {operation: increment, key: d, amount: '${{ vars.LIMIT }}'}}
    edges: [source.trigger -> numeric.trigger, source.trigger -> blank.trigger, source.trigger -> missing.trigger, source.trigger -> var.trigger]
  trace: source={"text":"3","blank":""} numeric=3 blank=1 missing=1 var=7
  warnings: ['blank: The tag in "amount" gave no number, so the default, 1, is used.', 'missing: The tag {{ "source".out.none }} found nothing.']

- name: a tag reads the newest job that produced the port
  covers: [SG-8]
  workflow:
    nodes:
      each: {type: foreach, config: {items: [1, 2]}}
      body: {type: step, config: {fail_on: [2]}}
      after: {type: step, config: {in: '{{ "body".out }}'}}
    edges: [each.current_item -> body.in, body.out -> each.loop_back, body.error -> after.trigger]
  trace: each=1 body=1 each=2 body!node_failed after=1
  warnings: [ended at item 2 of 2]

- name: a secret that is not there fails the node
  workflow:
    nodes: {use: {type: step, config: {in: '${{ secrets.NO_SUCH_KEY }}'}}}
  trace: use!secret_missing
  status: failed
  error: WEIR_SECRET_NO_SUCH_KEY can supply it
