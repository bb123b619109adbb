# One step for each item, which adds 1, and the sum of the results.
inputs: {n: sum.n, items: each.items}
nodes:
  each: {type: foreach}
  add: {type: data_mapper, inputs: [item], outputs: {sum: item + 1}}
  sum: {type: data_mapper, inputs: [results, n], outputs: {total: sum(results)}}
edges:
  - each.current_item -> add.item
  - add.sum -> each.loop_back
  - each.collected_results -> sum.results
outputs: {n: sum.total}
