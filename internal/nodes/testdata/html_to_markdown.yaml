- {name: a page, inputs: {html: "\ufeff<!doctype html><title>T</title><script>x</script><h1>Hi</h1>"}, outputs: {markdown: "# Hi", success: true}}
- {name: nothing, outputs: {markdown: "", success: true}}
- name: styles
  settings: {heading_style: setext, bold_style: __, italic_style: _}
  inputs: {html: <h1>Hello</h1><b>a</b> <i>b</i>}
  outputs: {markdown: "Hello\n=====\n\n__a__ _b_"}
- {name: keeps a link with no target, inputs: {html: <a>here</a>}, outputs: {markdown: "[here]()"}}
- {name: or strips it, settings: {strip_placeholder_links: true}, inputs: {html: <a>here</a>}, outputs: {markdown: here}}
- name: a table
  inputs: {html: <table><tr><th>a<th>b<tr><td>1<td>2</table>}
  outputs: {markdown: "| a | b |\n|---|---|\n| 1 | 2 |"}
- name: a table too large to write out
  inputs: {html: <table><tr><td colspan=2000 rowspan=2000>x</table>}
  error: {code: invalid_html, message: 2000000 cells}
