- name: digits, order and text are kept
  inputs: {data: {z: 9007199254740993, "10": "é/\"<\n", "2": {}}}
  outputs: {json: '{"z":9007199254740993,"10":"é/\"<\n","2":{}}', success: true}
