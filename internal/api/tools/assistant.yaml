name: Assistant
description: Answers questions about a draft, and proposes changes to it.
timeout: 900
inputs:
  document: {to: brief.document, required: true}
  permissions: {to: brief.permissions, required: true}
nodes:
  ask: {type: chat_input}
  brief: {type: assistant_brief, label: Read the draft}
  tools: {type: assistant_tools, label: Weir}
  agent:
    type: agent
    label: Assistant
    config: {max_turns: 20, max_messages: 40, max_result_length: 30000}
  reply: {type: chat_output}
edges:
  - ask.message -> agent.message
  - brief.prompt -> agent.system_prompt
  - tools.tool -> agent.tool
  - agent.text -> reply.message
