# weir test examples/scheduled_sync.test.yaml
defaults:
  vars: {SOURCE_URL: "https://source.example", TARGET_URL: "https://target.example"}
  stand_ins:
    cursor: {value: a&b}
    fetch:
      json: {items: [{id: 1}, {id: 2}], cursor: c}
cases:
  - name: it copies what is new, and then moves the cursor
    expect:
      outputs: {copied: 2}
      nodes:
        fetch: {given: {url: "https://source.example/items?after=a%26b"}}
        copy:
          given:
            - url: https://target.example/items/1
            - url: https://target.example/items/2
        remember: {given: {value: c}}
  - name: a copy that fails leaves the cursor where it was
    stand_ins:
      copy: [{}, {$fails: Not found.}]
    expect:
      error: {node: copy}
      nodes:
        remember: {runs: 0}
