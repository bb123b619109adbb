# Set OPENAI_API_KEY or ANTHROPIC_API_KEY, and WEIR_MODEL. Then:
# weir run examples/chat_agent.yaml --message "What is 17% of 2,340?"
name: Chat agent
description: Chats, calculates, and reads a web page once a person has approved its address.
nodes:
  chat:
    type: chat_input
  agent:
    type: agent
    config:
      system_prompt: You are a careful assistant. Use the calculator for all arithmetic.
  calculate:
    type: calculator
    config:
      ports: {inputs: [{id: operation, exposed: true}]}
  fetch_page:
    type: http_request
    config:
      instanceDescription: Reads the page at a URL.
      method: GET
      requiresConfirmation: require
  reply:
    type: chat_output
edges:
  - chat.message -> agent.message
  - calculate.tool -> agent.tool
  - fetch_page.tool -> agent.tool
  - agent.text -> reply.message
