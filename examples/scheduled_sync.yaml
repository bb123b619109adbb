# Set the variables SOURCE_URL and TARGET_URL, and publish it. `weir run examples/scheduled_sync.yaml` tries one tick.
# The source answers GET /items?after=CURSOR with {"items": [...], "cursor": "..."}.
name: Scheduled sync
description: Every quarter of an hour, copies what is new in one system to another, and remembers how far it got.
confirm: false
nodes:
  tick:
    type: schedule_trigger
    label: Every 15 minutes
    config: {every: 15m}
  cursor:
    type: memory_read
    label: Where were we?
    config: {key: cursor, default_value: ""}
  fetch:
    type: http_request
    label: Fetch what is new
    config:
      url: '${{ vars.SOURCE_URL }}/items?after={{ "cursor".value }}'
      maxRetries: 3
      retryDelay: 1
  each:
    type: foreach
    label: For each item
    config: {items: '{{ "fetch".json.items }}'}
  copy:
    type: http_request
    label: Copy it
    test: stand_in
    config:
      method: PUT # Safe to repeat, should a run stop before it has stored the cursor.
      url: '${{ vars.TARGET_URL }}/items/{{ "each".current_item.id }}'
      body: '{{ "each".current_item }}'
  remember:
    type: memory_write
    label: Remember the cursor
    test: stand_in
    config: {key: cursor, value: '{{ "fetch".json.cursor }}'}
edges:
  - tick.trigger -> cursor.trigger
  - cursor.trigger -> fetch.trigger
  - fetch.trigger -> each.trigger
  - each.trigger -> copy.trigger
  - copy.trigger -> each.loop_back
  - each.done -> remember.trigger
outputs:
  copied: each.total_count
