- name: markup is text wherever it stands
  covers: [MD-1]
  inputs: {text: "<div>a</div>\n\n# <b>\n\n- <i>\n\n> <u>\n\nx <br> `<s>`\n\n```\n<p>\n```"}
  outputs: {html: "<p>&lt;div&gt;a&lt;/div&gt;</p>\n<h1>&lt;b&gt;</h1>\n<ul>\n<li>&lt;i&gt;</li>\n</ul>\n<blockquote>\n<p>&lt;u&gt;</p>\n</blockquote>\n<p>x &lt;br&gt; <code>&lt;s&gt;</code></p>\n<pre><code>&lt;p&gt;\n</code></pre>\n"}
- name: in lists, emphasis and links too, and a script or a comment is no exception
  covers: [MD-1]
  inputs: {text: "<script>a</script>\n\n<!-- b -->\n\n1. **<i>** [<u>](/x)\n\n    <s>"}
  outputs: {html: "<p>&lt;script&gt;a&lt;/script&gt;</p>\n<p>&lt;!-- b --&gt;</p>\n<ol>\n<li>\n<p><strong>&lt;i&gt;</strong> <a href=\"/x\">&lt;u&gt;</a></p>\n<p>&lt;s&gt;</p>\n</li>\n</ol>\n"}
- name: code keeps its quotes, and an alternative text is escaped once
  covers: [MD-2]
  inputs: {text: "`\"a\" &` ![b & c](/d?e&f)"}
  outputs: {html: "<p><code>\"a\" &amp;</code> <img src=\"/d?e&amp;f\" alt=\"b &amp; c\"></p>\n"}
- name: an image's address is checked as a link's is, and mail is safe
  covers: [MD-2]
  inputs: {text: "![a](javascript:x) [b](vbscript:x) [c](data:text/html,x) [d](mailto:a@example.com)"}
  outputs: {html: "<p><img src=\"\" alt=\"a\"> <a href=\"\">b</a> <a href=\"\">c</a> <a href=\"mailto:a@example.com\">d</a></p>\n"}
  warning: safe
- name: text is escaped once, and keeps its quotes
  covers: [MD-2]
  inputs: {text: "\"a\" & 'b' &lt; `<`"}
  outputs: {html: "<p>\"a\" &amp; 'b' &lt; <code>&lt;</code></p>\n"}
- name: a quote cannot end an attribute
  covers: [MD-2]
  inputs: {text: '[a](/x"y?b=1&c=d:e) ![b" c="d](https://example.com/"z)'}
  outputs: {html: "<p><a href=\"/x%22y?b=1&amp;c=d:e\">a</a> <img src=\"https://example.com/%22z\" alt=\"b&quot; c=&quot;d\"></p>\n"}
- name: an unsafe address is emptied, however it is spelt
  covers: [MD-2]
  inputs: {text: "[a](JavaScript:x) [b](java&#115;cript&colon;x) <javascript:x> ![c](data:image/svg+xml;x) [d](app:x)"}
  outputs: {html: "<p><a href=\"\">a</a> <a href=\"\">b</a> <a href=\"\">javascript:x</a> <img src=\"\" alt=\"c\"> <a href=\"\">d</a></p>\n"}
  warning: safe
- name: the first title can go
  settings: {strip_h1: true}
  inputs: {text: "\uFEFF# A\r\n\r\n~~b~~\r\n\r\n# C"}
  outputs: {html: "<p><del>b</del></p>\n<h1>C</h1>\n"}
