- name: an object's keys are variables, and a missing one is empty
  covers: [LANG-7]
  settings: {template: "Hi {{ name }}{{ nobody }}!"}
  inputs: {variables: {name: Ada}}
  outputs: {prompt: Hi Ada!, variables: {name: Ada}}
- name: HTML is escaped unless it is raw
  covers: [LANG-7]
  settings: {template: "{{ a }} {{ a|raw }}"}
  inputs: {variables: {a: "<b>"}}
  outputs: {prompt: "&lt;b&gt; <b>"}
- name: escaping can be turned off
  covers: [LANG-7]
  settings: {template: "{{ a }}", autoescape: false}
  inputs: {variables: {a: "R&D's"}}
  outputs: {prompt: "R&D's"}
- name: what is no object is called variables
  covers: [LANG-26]
  settings: {template: "Reply in {{ variables }}"}
  inputs: {variables: pirate}
  outputs: {prompt: Reply in pirate}
- name: its own inputs beat variables, and an unfed one is null
  covers: [DYN-1, DYN-4]
  settings: {template: "{{ a }} {{ b }} {{ c is defined and c is null ? 'null' }}", dynamicInputs: [{name: a}, {name: b}, {name: c}]}
  inputs: {variables: {a: 1, b: 2}, a: 3}
  outputs: {prompt: 3 2 null, variables: {a: 3, b: 2, c: null}}
- name: a parameter beats an input of the same name
  covers: [DYN-5]
  settings: {dynamicInputs: [{name: template}]}
  inputs: {template: "[{{ template }}]"}
  outputs: {prompt: "[]"}
- name: a value is never read as a template
  settings: {template: "{{ a }}"}
  inputs: {variables: {a: "{{ 1 + 1 }}"}}
  outputs: {prompt: "{{ 1 + 1 }}"}
- name: an empty template is valid
  covers: [R11]
  outputs: {prompt: ""}
- name: a syntax error is refused with its place
  covers: [R11]
  settings: {template: "one\n{{ a|uper }}"}
  error: {code: R11_EXPRESSION_INVALID, message: "line 2, column 6"}
- name: an error while rendering fails the node
  covers: [LANG-13, LANG-26, LANG-29]
  settings: {template: "{{ 1 / 0 }}"}
  error: {code: expression_failed, message: Twig runtime error}
- name: so does a template that needs another
  covers: [LANG-13, LANG-26, LANG-29]
  settings: {template: "{% include 'other' %}"}
  error: {code: expression_failed, message: no other template}
- name: a broken template on a wire fails the node
  covers: [LANG-26]
  inputs: {template: "{% if %}"}
  error: {code: expression_failed, message: Twig syntax error}
