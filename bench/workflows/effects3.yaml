# Three POSTs in a row. Each is sent the last one's answer.
confirm: false
inputs: {n: }
nodes:
  first: {type: http_request, config: {method: POST, url: '${{ vars.STUB }}/?ms=0', body: {n: '{{ inputs.n }}'}}}
  second: &post {type: http_request, config: {method: POST, url: '${{ vars.STUB }}/?ms=0'}}
  third: *post
  read: {type: data_mapper, inputs: [answer], outputs: {n: answer.n}}
edges:
  - first.json -> second.body
  - second.json -> third.body
  - third.json -> read.answer
outputs: {n: read.n}
