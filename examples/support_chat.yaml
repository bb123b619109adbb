# weir run examples/support_chat.yaml --message "Where is order 17?"
# Fill the collection "help" with a documents_upsert node. Set chat_page to true to open the chat to visitors.
name: Support chat
description: Answers from your help pages, looks up an order, and opens a ticket when it cannot help.
forms:
  ticket:
    name: Support tickets
    fields:
      email: {title: Email, type: email, required: true}
      problem: {title: Problem, type: multiline, required: true}
nodes:
  chat: {type: chat_input, label: The customer writes}
  agent:
    type: agent
    label: Support agent
    config:
      system_prompt: >-
        You answer a shop's customers. Search the help pages before you answer, and name your source.
        If you cannot help, ask for an email address and open a ticket.
  search_help:
    type: documents_search
    config: {collection: help, instanceDescription: Searches the help pages.}
  order_status:
    type: http_request
    confirm: false
    config:
      instanceDescription: Gives an order's status. The query has its number, and the email address that it was ordered with.
      url: ${{ vars.SHOP_URL }}/order-status
      method: GET
      ports: {inputs: [{id: query, exposed: true}]}
  open_ticket:
    type: entry_create
    config: {instanceDescription: "Opens a ticket for a person. Its values are email and problem."}
  reply: {type: chat_output, label: Reply}
edges:
  - chat.message -> agent.message
  - search_help.tool -> agent.tool
  - order_status.tool -> agent.tool
  - open_ticket.tool -> agent.tool
  - agent.text -> reply.message
