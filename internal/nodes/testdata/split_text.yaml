- {name: words, settings: {chunkSize: 2}, inputs: {text: " a  b\nc\u00a0d e "}, outputs: {chunks: [a  b, "c\u00a0d", e], total_chunks: 3}}
- {name: a separator, settings: {chunkSize: 1, separator: ","}, inputs: {text: "a,,b c"}, outputs: {chunks: [a, "", b c]}}
- {name: characters stay whole, settings: {method: characters, chunkSize: 2}, inputs: {text: "e\u0301🇩🇪x"}, outputs: {chunks: ["e\u0301🇩🇪", x]}}
- name: sentences keep their marks
  settings: {method: sentences, chunkSize: 1}
  inputs: {text: 'It is 3.5 m. "Why?!" 好。No'}
  outputs: {chunks: [It is 3.5 m., '"Why?!"', 好。, "No"]}
- {name: paragraphs, settings: {method: paragraphs, chunkSize: 1}, inputs: {text: "a\r\nb\r\n \r\n\r\n  c"}, outputs: {chunks: ["a\r\nb", "  c"]}}
- {name: nothing, outputs: {chunks: []}}
