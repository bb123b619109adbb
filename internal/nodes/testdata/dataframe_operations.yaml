- name: head
  settings: {rows: 1}
  inputs: &table {dataframe: {data: [{k: b, n: 3}, {k: a, n: ""}, {k: b, n: 1}], columns: [k, n], index: [0, 1, 2]}}
  outputs: {result: {data: [{k: b, n: 3}], columns: [k, n], index: [0]}, input_rows: 3, output_rows: 1}
- name: tail, of a table by column
  settings: {operation: tail, rows: 1}
  inputs: {dataframe: {data: {a: [1, 2]}, columns: [a]}}
  outputs: {result: {data: [{a: 2}], columns: [a], index: []}}
- name: select, from a split table
  settings: {operation: select, columns: [b]}
  inputs: {dataframe: {data: {data: [{a: 1, b: 2}], columns: [a, b], index: []}, columns: [a, b]}}
  outputs: {result: {data: [{b: 2}], columns: [b], index: []}}
- name: sort takes the index along
  settings: {operation: sort, columns: [k, n]}
  inputs: *table
  outputs: {result: {data: [{k: a, n: ""}, {k: b, n: 1}, {k: b, n: 3}], columns: [k, n], index: [1, 2, 0]}}
- name: filter the rows with gaps
  settings: {operation: filter, condition: not empty}
  inputs: *table
  outputs: {output_rows: 2}
- name: filter by an expression
  settings: {operation: filter, condition: item.n == 1}
  inputs: *table
  outputs: {result: {data: [{k: b, n: 1}], columns: [k, n], index: [2]}}
- name: group
  settings: {operation: group, columns: [a, b]}
  inputs: {dataframe: {data: [{a: 1, b: x}]}}
  outputs: {result: {data: {1|x: [{a: 1, b: x}]}, columns: [a, b], index: []}}
- name: aggregate
  settings: {operation: aggregate, columns: [n]}
  inputs: *table
  outputs: {result: {data: {n: {count: 2, sum: 4, avg: 2, min: 1, max: 3}}, columns: [n], index: []}}
- name: merge says that it does nothing
  settings: {operation: merge}
  inputs: *table
  outputs: {output_rows: 3}
  warning: changes nothing
- name: an unknown column
  settings: {operation: sort, columns: [prize]}
  inputs: {dataframe: {data: [{price: 1}]}}
  error: {code: invalid_parameter, message: 'Did you mean "price"?'}
- name: no table
  error: {code: invalid_parameter, message: no rows}
