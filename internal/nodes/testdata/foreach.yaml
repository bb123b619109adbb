- name: starts at the first item
  covers: [SG-4]
  inputs: {items: [a, b]}
  outputs:
    {current_item: a, current_index: 0, is_first: true, is_last: false, has_more: true, total_count: 2, loop_active: true,
     state_update: {iterator: {index: 0, total: 2}}}
  absent: [collected_results, done]
- name: the last item does not finish the loop
  covers: [SG-4]
  inputs: {items: [a, b], __iterator__: {index: 1, results: [A]}}
  outputs: {current_item: b, current_index: 1, is_first: false, is_last: true, has_more: false, loop_active: true}
  absent: [collected_results, done]
- name: finishes with the results
  covers: [SG-4]
  inputs: {items: [a, b], __iterator__: {index: 2, results: [A, []]}}
  outputs: {collected_results: [A, []], done: true, total_count: 2, loop_active: false, state_update: {iterator: {index: 2, total: 2}}}
- {name: an empty list finishes at once, covers: [SG-4], inputs: {items: []}, outputs: {collected_results: [], done: true}}
- {name: a lone value is one item, covers: [SG-4], inputs: {items: 0}, outputs: {current_item: 0, total_count: 1, is_last: true}}
- name: an object gives its values in order
  covers: [SG-4]
  inputs: {items: {z: 1, a: 2}, __iterator__: {index: 1, results: [1]}}
  outputs: {current_item: 2, current_index: 1, total_count: 2}
- {name: needs items, covers: [SG-4], inputs: {items: null}, error: {code: invalid_parameter, message: '"items"'}}
