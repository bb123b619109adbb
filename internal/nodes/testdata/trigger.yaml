- name: fills only its event's outputs
  inputs: {__event__: {event_type: form.submit, form_id: contact, form_values: {name: Ada}}}
  outputs: {data: {event_type: form.submit, form_id: contact, form_values: {name: Ada}}, form_id: contact, form_values: {name: Ada}}
  absent: [cron, user, form, form_state]
- {name: without an event, outputs: {data: {}}, absent: [form_id]}
