- name: digits and order are kept, after a byte order mark
  inputs: {json: "\uFEFF{\"z\": 9007199254740993, \"2\": 1}\r\n"}
  outputs: {data: {z: 9007199254740993, "2": 1}, success: true, parse_source: direct}
- name: strict leaves a code block alone
  inputs: {json: "```json\n1\n```"}
  outputs: {data: null, success: false, parse_source: none}
  warning: tolerant
- name: tolerant reads the first block
  settings: {parse_mode: tolerant}
  inputs: {json: "Here:\r\n```JSON\r\n{\"a\": \"```\"}\r\n```\r\nand\n```\n2\n```"}
  outputs: {data: {a: "```"}, parse_source: fenced}
- name: or one on a single line
  settings: {parse_mode: tolerant}
  inputs: {json: "Sure: ```json [1] ```"}
  outputs: {data: [1]}
- name: prose is no JSON
  settings: {parse_mode: tolerant}
  inputs: {json: Sorry.}
  outputs: {success: false}
  warning: not JSON
