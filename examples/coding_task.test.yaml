# weir test examples/coding_task.test.yaml
defaults:
  stand_ins:
    workspace: {}
    work: {reply: Done.}
    tests: {active_branches: ["True"]}
    judge: {active_branches: ["True"]}
    review: {decision: approve, active_branches: [Approve]}
    merge: {commit: abc}
cases:
  - name: failing tests send it back
    inputs: {task: Add a flag.}
    stand_ins:
      tests: [{active_branches: ["False"]}, {active_branches: ["True"]}]
    expect:
      path: [workspace, work, tests, work, tests, judge, review, merge]
      outputs: {merged: abc}
  - name: a rejection merges nothing
    inputs: {task: Add a flag.}
    stand_ins:
      review: {decision: reject, active_branches: [Reject]}
    expect: {path: [workspace, work, tests, judge, review]}
  - name: a conflict is kept as a branch
    inputs: {task: Add a flag.}
    stand_ins:
      merge: {$fails: {code: merge_conflict, message: Both have changed README.}}
      keep: {branch: weir/1}
    expect: {outputs: {branch: weir/1}}
