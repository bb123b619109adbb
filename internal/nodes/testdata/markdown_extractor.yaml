- name: a document comes apart
  inputs: {text: "\uFEFF---\r\ntags: [a]\r\n---\r\nFirst\r\n\r\n# The *title*\r\n\r\n```\r\n# code\r\n```\r\n\r\nNext\r\n----\r\n- [a](/b) &amp; \\*\r\n- c"}
  outputs:
    front_matter: {tags: [a]}
    title: The title
    sections:
      - {level: 0, title: "", content: First}
      - {level: 1, title: The title, content: "```\n# code\n```"}
      - {level: 2, title: Next, content: "- [a](/b) &amp; \\*\n- c"}
    plain_text: "First\n\nThe title\n\n# code\n\nNext\n\na & *\nc"
- {name: the front matter's title wins, inputs: {text: "---\ntitle: A\n---\n\n# B"}, outputs: {title: A, body: "# B"}}
- {name: prose between rules stays, inputs: {text: "---\nHello\n\n---\n"}, outputs: {front_matter: {}, body: "---\nHello\n\n---\n"}}
- {name: broken front matter stays, inputs: {text: "---\na: [\n---\nb"}, outputs: {front_matter: {}}, warning: not YAML}
- {name: nothing, outputs: {title: "", sections: [], front_matter: {}}}
