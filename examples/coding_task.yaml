# With no agent, key or repository, its test cases walk through the whole flow:
#   weir test examples/coding_task.test.yaml -v
# A real run needs a repository with a branch main and `make test`, a model for the verdict, and an agent that speaks
# the Agent Client Protocol. This one needs Node.js and an Anthropic key:
#   export WEIR_REPOSITORY_PROJECT=PATH ANTHROPIC_API_KEY=… WEIR_MODEL=anthropic/claude-sonnet-4-5
#   export WEIR_SECRET_KEY=$ANTHROPIC_API_KEY
#   export WEIR_AGENT_CODER='"ANTHROPIC_API_KEY=${{ secrets.KEY }}" npx -y @zed-industries/claude-code-acp'
#   weir run examples/coding_task.yaml --allow-commands --input task='Add a --version flag.'
name: Coding task
description: An agent works on a task in its own worktree. Tests, a model and a person judge the commit, and send it back or let it be merged.
inputs:
  task: {to: work.task, required: true}
nodes:
  workspace:
    type: workspace
    config: {repository: project, from: main}
  work:
    type: coding_agent
    config: {agent: coder, allowed: [read, search, think, edit], max_rounds: 4}
  tests:
    type: check_gate
    config: {argv: [make, test]}
  judge:
    type: verdict_gate
    config:
      criteria: |
        The change does this task and nothing else, and it weakens no test.

        {{ inputs.task }}
  review:
    type: review_gate
    config: {message: "May this be merged? The task was: {{ inputs.task }}"}
  merge:
    type: promote
    confirm: false # The review is the approval.
  keep:
    type: promote
    label: Keep it as a branch
    confirm: false
    config: {mode: push}
edges:
  - workspace.trigger -> work.trigger
  - work.trigger -> tests.trigger
  - tests.True -> judge.trigger
  - tests.False -> work.loop_back
  - judge.True -> review.trigger
  - judge.False -> work.loop_back
  - review.Approve -> merge.trigger
  - review.Rework -> work.loop_back
  - merge.error -> keep.trigger
outputs:
  reply: work.reply
  decision: review.decision
  merged: merge.commit
  not_merged: merge.error
  branch: keep.branch
