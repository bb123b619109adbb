- {name: capitalize, inputs: {text: "¿él is NASA's"}, outputs: {text: "¿Él is NASA's"}}
- {name: capitalize a number, inputs: {text: 3rd place}, outputs: {text: 3rd place}}
- {name: capitalize nothing, outputs: {text: ""}}
- {name: uppercase, settings: {operation: uppercase}, inputs: {text: Hi größe}, outputs: {text: HI GRÖSSE}}
- {name: lowercase, settings: {operation: lowercase}, inputs: {text: ÄB}, outputs: {text: äb}}
- {name: trim, settings: {operation: trim}, inputs: {text: "\u00a0 a b\r\n"}, outputs: {text: a b}}
- name: strip tags
  settings: {operation: strip_tags}
  inputs: {text: '<p title="a>b">1 < 2 &amp; <b>so</b></p><!-- no --><script>a<b</script><noscript><i>!</i></noscript> x<y'}
  outputs: {text: '1 < 2 &amp; so! x<y'}
