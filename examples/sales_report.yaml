# weir run examples/sales_report.yaml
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
      template: "{% for row in rows %}{{ loop.index }}. {{ row.city }}: {{ row.total }} EUR\n{% endfor %}"
edges:
  - paid.items -> cities.items
  - cities.items -> ranked.items
  - ranked.items -> report.rows
outputs:
  report: report.prompt
