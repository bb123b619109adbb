- name: the columns are those of every row
  inputs: {data: [{a: 1}, {b: 2}]}
  outputs: {dataframe: {data: [{a: 1}, {b: 2}], columns: [a, b], index: []}, rows_count: 2, columns_count: 2}
- name: by column, with an index
  settings: {orient: columns, includeIndex: true}
  inputs: {data: [{a: 1}, {b: 2}]}
  outputs: {dataframe: {data: {a: [1, null], b: [null, 2]}, columns: [a, b], index: [0, 1]}}
- name: split
  settings: {orient: split}
  inputs: {data: [{a: 1}]}
  outputs: {dataframe: {data: {data: [{a: 1}], columns: [a], index: []}, columns: [a], index: []}}
- name: no rows
  outputs: {dataframe: {data: [], columns: [], index: []}}
- name: a row must be an object
  inputs: {data: [{a: 1}, 2]}
  error: {code: invalid_parameter, message: index 1}
