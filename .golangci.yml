version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
  settings:
    # Imports point one way: value, workflow, node, lang, graph, sched, clients,
    # nodes, engine, store, worker, service, api, cli. Each may use only those
    # before it, and the root package wires them up.
    depguard:
      rules:
        value:
          files: ["**/value/*.go", "!$test"]
          deny: [{pkg: github.com/weirflow/weir}]
        workflow:
          files: ["**/workflow/**", "!$test"]
          list-mode: lax
          allow: [github.com/weirflow/weir/value, github.com/weirflow/weir/workflow, github.com/weirflow/weir/internal/suggest, github.com/weirflow/weir/internal/document]
          deny: [{pkg: github.com/weirflow/weir}]
        node:
          files: ["**/node/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/weirflow/weir/value]
          deny: [{pkg: github.com/weirflow/weir}]
        deciding:
          files: ["**/internal/lang/**", "**/internal/graph/**", "**/internal/sched/**", "**/internal/schedule/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/weirflow/weir/value
            - github.com/weirflow/weir/workflow
            - github.com/weirflow/weir/node$
            - github.com/weirflow/weir/internal/lang
            - github.com/weirflow/weir/internal/suggest
            - github.com/weirflow/weir/internal/document
            - github.com/weirflow/weir/internal/forms
            - github.com/weirflow/weir/internal/graph
            - github.com/weirflow/weir/internal/schedule
          deny:
            - {pkg: github.com/weirflow/weir}
            - {pkg: os, desc: these packages do no I/O}
            - {pkg: net/http, desc: these packages do no I/O}
            - {pkg: database, desc: these packages do no I/O}
        lang:
          files: ["**/internal/lang/**", "!$test"]
          deny: [{pkg: github.com/weirflow/weir/internal/graph}]
        clients-and-nodes:
          files: ["**/internal/clients/**", "**/internal/nodes/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/weirflow/weir/value
            - github.com/weirflow/weir/workflow
            - github.com/weirflow/weir/node$
            - github.com/weirflow/weir/internal/lang
            - github.com/weirflow/weir/internal/suggest
            - github.com/weirflow/weir/internal/document
            - github.com/weirflow/weir/internal/schemacheck
            - github.com/weirflow/weir/internal/hostlist
            - github.com/weirflow/weir/internal/forms
            - github.com/weirflow/weir/internal/clients
            - github.com/weirflow/weir/internal/nodes
          deny: [{pkg: github.com/weirflow/weir}]
        engine:
          files: ["**/internal/engine/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/weirflow/weir/value
            - github.com/weirflow/weir/workflow
            - github.com/weirflow/weir/node$
            - github.com/weirflow/weir/internal/lang
            - github.com/weirflow/weir/internal/suggest
            - github.com/weirflow/weir/internal/graph
            - github.com/weirflow/weir/internal/sched
            - github.com/weirflow/weir/internal/question
            - github.com/weirflow/weir/internal/hostlist
            - github.com/weirflow/weir/internal/forms
          deny: [{pkg: github.com/weirflow/weir}]
        store:
          files: ["**/internal/store/**", "!$test"]
          deny: [{pkg: github.com/weirflow/weir/internal/worker}]
        store-and-worker:
          files: ["**/internal/store/**", "**/internal/worker/**", "**/internal/monitor/**", "!$test"]
          deny: [{pkg: github.com/weirflow/weir/internal/service}, {pkg: github.com/weirflow/weir/internal/nodes}]
        behind-the-doors:
          files: ["**/internal/store/**", "**/internal/worker/**", "**/internal/service/**", "!$test"]
          deny: [{pkg: github.com/weirflow/weir/internal/api}, {pkg: github.com/weirflow/weir/internal/server}, {pkg: github.com/weirflow/weir/internal/cli$}]
        api:
          files: ["**/internal/api/**", "!$test"]
          deny: [{pkg: github.com/weirflow/weir/internal/server}, {pkg: github.com/weirflow/weir/internal/cli$}, {pkg: database}]
        internal:
          files: ["**/internal/**", "!$test"]
          deny:
            - {pkg: github.com/weirflow/weir$, desc: only the root package wires things up}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]
