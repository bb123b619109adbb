import{C,_ as t,g}from"./react-CU7t6D4k.js";import{l}from"./ports-B0edFwMu.js";import{a}from"./workflows-BYBaKyKr.js";import{t as i}from"./GraphView-bIMo7RUG.js";import{$ as o,F as s,K as c,M as r,R as u,Tt as n,Y as _,dt as p,et as h,m}from"./index-BA7cNOBD.js";import{d,f}from"./catalog-hJo0BK0I.js";import{t as v}from"./create-BJXSFjO5.js";var y=C(),b=p.console.templates,x=Object.assign({"../../../../examples/approval.yaml":`# weir run examples/approval.yaml
# weir run examples/approval.yaml --answer yes
name: Approval
description: Asks a person, and takes the branch that they pick.
nodes:
  ask:
    type: confirmation
    config: {message: Publish the release notes?}
  decide:
    type: boolean_gateway
  publish:
    type: text_output
    config: {text: Published.}
  hold:
    type: text_output
    config: {text: Held back.}
edges:
  - ask.confirmed -> decide.value
  - decide.True -> publish.trigger
  - decide.False -> hold.trigger
`,"../../../../examples/expense_claim.yaml":`# weir run examples/expense_claim.yaml --answer '{"purpose": "Train", "euros": 240}' --answer yes
name: Expense claim
description: Collects a claim with a form. A small one passes at once, and a large one waits for approval.
nodes:
  claim:
    type: form_input
    label: Fill in the claim
    config:
      message: What would you like to claim?
      schema:
        type: object
        required: [purpose, euros]
        properties:
          purpose: {type: string, title: Purpose}
          euros: {type: number, title: Amount in euros, minimum: 0}
  size:
    type: data_mapper
    label: Over 100 euros?
    inputs: [claim]
    outputs: {large: "claim['euros'] > 100"}
  route:
    type: boolean_gateway
    label: Route
  approve:
    type: confirmation
    label: Ask for approval
    config:
      message: 'Pay **{{ "claim".data.euros }} EUR** for {{ "claim".data.purpose }}?'
      confirm_label: Pay
      cancel_label: Refuse
  passed: {type: text_output, label: Passed, config: {text: Paid at once.}}
  approved: {type: text_output, label: Approved, config: {text: Paid after approval.}}
  refused: {type: text_output, label: Refused, config: {text: Refused.}}
edges:
  - claim.data -> size.claim
  - size.large -> route.value
  - route.True -> approve.trigger
  - route.False -> passed.trigger
  - approve.True -> approved.trigger
  - approve.False -> refused.trigger
`,"../../../../examples/page_to_markdown.yaml":`# weir run examples/page_to_markdown.yaml --input url=https://example.com
name: Page to Markdown
description: Fetches a page and converts it. A failure takes the error edge.
inputs:
  url: {to: fetch.url, required: true}
nodes:
  fetch:
    type: http_request
    confirm: false
    config: {maxRetries: 2, retryDelay: 1}
  convert:
    type: html_to_markdown
  page:
    type: text_output
    config: {maxLength: 1000000}
  sorry:
    type: text_output
    config: {text: 'No page: {{ "fetch".error.message }}'}
edges:
  - fetch.body -> convert.html
  - convert.markdown -> page.text
  - fetch.error -> sorry.trigger
`,"../../../../examples/reminder.yaml":`# weir run examples/reminder.yaml --input seconds=1
name: Reminder
description: Waits, and then asks whether a task is done. On a server, the wait outlives a restart.
inputs:
  seconds: {to: wait.value, description: How long to wait. Leave it empty for 10.}
nodes:
  wait: {type: delay, label: Wait, config: {value: 10, unit: seconds}}
  ask:
    type: choice_input
    label: Ask how it went
    config:
      message: Have you watered the plants?
      options: [Done, Not yet, Somebody else did]
edges:
  - wait.trigger -> ask.trigger
outputs:
  answer: ask.selected
`,"../../../../examples/sales_report.yaml":`# weir run examples/sales_report.yaml
name: Sales report
description: Filters a list of orders, sums them by city, and ranks the cities.
inputs:
  orders: {to: paid.items, description: 'Each has a city, a total and a status. Leave it empty for a sample.'}
nodes:
  paid:
    type: filter
    label: Paid orders
    config:
      items:
        - {city: Oslo, total: 40, status: paid}
        - {city: Rome, total: 75, status: paid}
        - {city: Oslo, total: 20, status: paid}
        - {city: Lima, total: 90, status: refunded}
      conditions: [{left: '{{ item.status }}', operator: equals, right: paid}]
  cities:
    type: aggregate
    label: Sum by city
    config:
      group_by: {city: '{{ item.city }}'}
      summaries: [{name: total, function: sum, of: '{{ item.total }}'}]
  ranked:
    type: sort
    label: Largest first
    config:
      by: [{key: '{{ item.total }}', order: descending}]
  report:
    type: prompt_template
    label: Write the report
    inputs: [rows]
    config:
      template: "{% for row in rows %}{{ loop.index }}. {{ row.city }}: {{ row.total }} EUR\\n{% endfor %}"
edges:
  - paid.items -> cities.items
  - cities.items -> ranked.items
  - ranked.items -> report.rows
outputs:
  report: report.prompt
`,"../../../../examples/shipping.yaml":`# weir run examples/shipping.yaml
# weir run examples/shipping.yaml --input 'weights=[0.4, 31]'
name: Shipping quote
description: Loops over parcels, picks a fee for each, and adds them up.
inputs:
  weights: {to: parcels.items, description: Each parcel's weight in kilograms.}
nodes:
  parcels:
    type: foreach
    config: {items: [1.5, 12, 4]}
  fee:
    type: data_mapper
    inputs: [kg]
    outputs: {euros: "kg <= 5 ? 6 : 6 + (kg - 5) * 0.5"}
  quote:
    type: prompt_template
    inputs: [fees]
    config:
      template: "{{ fees|length }} parcels cost {{ fees|reduce((sum, fee) => sum + fee)|number_format(2) }} EUR."
edges:
  - parcels.current_item -> fee.kg
  - fee.euros -> parcels.loop_back
  - parcels.collected_results -> quote.fees
outputs:
  quote: quote.prompt
`}),S={};async function e(){let C=await l();return Promise.all(Object.entries(x).map(async([t,g])=>({catalog:C,doc:(await a(g,t.split(`/`).at(-1))).doc,secret:/\{\{\s*secrets\.(\w+)/.exec(g)?.[1]})))}function w(){let C=t({queryKey:[`templates`],queryFn:e,staleTime:`static`}),[g,l]=r();return y.jsxs(u,{title:b.title,hint:b.hint,children:[y.jsx(_,{query:C,children:C=>y.jsx(`ul`,{className:`plain-list gallery`,children:C.map(({catalog:C,doc:t,secret:g})=>y.jsxs(`li`,{className:`card stack`,children:[y.jsx(`div`,{className:`row`,children:[...new Set(t.nodes.map(t=>f(C,t)))].slice(0,5).map((t,g)=>y.jsx(m,{icon:t?.icon??``,color:d(C,t)},g))}),y.jsxs(`div`,{className:`stack tight grow`,children:[y.jsx(`h2`,{children:t.name}),y.jsx(`p`,{className:`muted`,children:n(t.description)})]}),y.jsxs(`div`,{className:`row wrap`,children:[y.jsx(`span`,{className:`grow`,children:g?y.jsx(s,{tone:`warning`,children:b.needsSecret}):y.jsx(s,{tone:`success`,children:b.noKey})}),y.jsx(h,{kind:`quiet`,"aria-label":b.previewNamed(t.name),onClick:()=>l(l=>y.jsx(E,{...l,catalog:C,doc:t,secret:g})),children:b.preview}),y.jsx(T,{doc:t})]})]},t.id))})}),g]})}function T({doc:C,kind:t}){let l=g({mutationFn:()=>v(C),onError:c});return y.jsx(h,{kind:t,"aria-label":t?void 0:b.useNamed(C.name),busy:l.isPending,onClick:()=>l.mutate(),children:t?b.useThis:b.use})}function E({catalog:C,doc:t,secret:g,onClose:l}){return y.jsxs(o,{size:`full`,title:t.name,description:n(t.description),onClose:l,actions:y.jsx(T,{kind:`primary`,doc:t}),children:[g&&y.jsx(`p`,{children:b.secretHint(g)}),y.jsx(`div`,{className:`card preview grow`,children:y.jsx(i,{label:t.name,catalog:C,doc:t,marks:S})})]})}export{w as default};