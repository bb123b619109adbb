- name: some fields of JSON
  settings: {extractFields: [b, c]}
  inputs: {message: '{"a": 1, "b": 2}'}
  outputs: {data: {b: 2}, extracted_fields: [b]}
  warning: '"c"'
- name: broken JSON fails
  inputs: {message: '{"a"'}
  error: {code: unreadable_text, message: json}
- name: CSV keeps its cells as text
  settings: {format: csv}
  inputs: {message: "zip,note\n007,\"a, \"\"b\"\"\nc\"\n"}
  outputs: {data: [{zip: "007", note: "a, \"b\"\nc"}], extracted_fields: [zip, note]}
- name: CSV as a spreadsheet saves it
  settings: {format: csv}
  inputs: {message: "\uFEFF\"name\";price;\r\nTea;1,5;\r\n;;\r\n"}
  outputs: {data: [{name: Tea, price: "1,5", column_3: ""}]}
- name: tabs, an empty cell and old line ends
  settings: {format: csv}
  inputs: {message: "a\tb\r\t2\r"}
  outputs: {data: [{a: "", b: "2"}]}
- name: a declared delimiter, and some columns
  settings: {format: csv, extractFields: [b]}
  inputs: {message: "sep=|\na|b\n1|2"}
  outputs: {data: [{b: "2"}]}
- name: a row of another width is named
  settings: {format: csv}
  inputs: {message: "a,b\n1,2\n3"}
  error: {code: unreadable_text, message: line 3 has 1 cells}
- name: two columns of one name
  settings: {format: csv}
  inputs: {message: "a,a\n1,2"}
  error: {code: unreadable_text, message: two columns}
- name: XML
  settings: {format: xml}
  inputs: {message: '<?xml version="1.0" encoding="ISO-8859-1"?><r xmlns="urn:x" id="1"><i>é &amp; b</i><i k="v"><![CDATA[<c>]]></i><e/></r>'}
  outputs: {data: {"@attributes": {id: "1"}, i: [é & b, {"@attributes": {k: v}, "#text": <c>}], e: ""}}
- name: XML expands no entity of its own
  settings: {format: xml}
  inputs: {message: '<!DOCTYPE r [<!ENTITY own "x">]><r>&own;</r>'}
  error: {code: unreadable_text, message: "&own;"}
- name: YAML
  settings: {format: yaml}
  inputs: {message: "z: no\na: [1]"}
  outputs: {data: {z: "no", a: [1]}}
- name: pairs part at the first equals sign
  settings: {format: key_value}
  inputs: {message: "# note\r\nurl = a?b=c\r\n\r\nempty="}
  outputs: {data: {url: "a?b=c", empty: ""}}
- name: a line that is no pair is named
  settings: {format: key_value}
  inputs: {message: "a=1\nb"}
  error: {code: unreadable_text, message: line 2}
