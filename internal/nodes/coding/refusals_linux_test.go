package coding_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const (
	passing = "check: {type: check_gate, config: {argv: [ls]}}"
	merging = "merge: {type: promote}"
)

func shell(name, script string) string {
	return fmt.Sprintf("%s: {type: command, config: {shell: %q, in_workspace: true, fail_on_error: true}}", name, script)
}

func agent(task, more string) string {
	return fmt.Sprintf("work: {type: coding_agent, config: {agent: coder, task: %q, %s}}", task, more)
}

func TestOnlyACommitThatHasPassedIsPromoted(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-14", "DUR-22", "DUR-23")
	s, outside := openShop(t, ""), t.TempDir()
	if err := os.WriteFile(filepath.Join(outside, "keep"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	change, base := shell("change", "echo new >new"), s.checkout.Sh("git rev-parse main")
	s.model.Respond(func(modeltest.Request) modeltest.Reply { return modeltest.Say("Looks good to me!") })
	for name, c := range map[string]struct {
		nodes      []string
		path, want string
	}{
		"no_gate":     {[]string{change, merging}, "error.code", "gates_not_passed"},
		"stale":       {[]string{passing, change, merging}, "error.message", `"check" (stale)`},
		"missing":     {[]string{change, passing, merging, "later: {type: review_gate}"}, "error.message", `passed "later" (missing).`},
		"timed_out":   {[]string{change, `check: {type: check_gate, config: {shell: 'trap "exit 0" TERM; sleep 600 & wait', timeout: 0.2, branches: [{name: "True", value: false}]}}`, merging}, "error.message", `"check" (failed)`},
		"unreadable":  {[]string{change, "judge: {type: verdict_gate, config: {criteria: Any.}}", merging}, "error.node_id", "judge"},
		"too_large":   {[]string{change, "judge: {type: verdict_gate, config: {criteria: Any., max_diff: 10}}", merging}, "error.code", "diff_too_large"},
		"checked_out": {[]string{change, passing, "merge: {type: promote, config: {branch: mine}}"}, "error.code", "branch_checked_out"},
		"no_branch":   {[]string{change, passing, "merge: {type: promote, config: {branch: absent}}"}, "error.code", "no_branch"},
		"bad_ref":     {[]string{"name: {type: command, config: {argv: [printf, '%s', --force]}}", passing, `merge: {type: promote, config: {branch: '{{ "name".stdout }}'}}`}, "error.code", "invalid_parameter"},
		"diverged":    {[]string{shell("change", "git checkout -q --orphan other; git commit -qm Other"), passing}, "error.code", "workspace_diverged"},
		"link_out":    {[]string{shell("change", "ln -s "+outside+" out"), "in: {type: command, config: {argv: [ls], in_workspace: true, dir: out}}"}, "error.code", "invalid_parameter"},
		"dots_out":    {[]string{"in: {type: command, config: {argv: [ls], in_workspace: true, dir: ..}}"}, "error.code", "invalid_parameter"},
		"replaced":    {[]string{shell("change", `tree=$PWD; cd /; rm -r "$tree"; ln -s `+outside+` "$tree"`), passing}, "error.code", "workspace_lost"},
		"unchanged":   {[]string{passing, merging}, "warnings.0.message", "The workspace has no change to promote."},
	} {
		s.steps(name, c.nodes...)
		if run := s.ends(name); !strings.Contains(run.String(c.path), c.want) {
			t.Errorf("%s: %s lacks %s in %s", name, c.path, c.want, run.Text)
		}
	}
	s.checkout.Prints("git rev-parse main; ls "+outside, base+"\nkeep")

	s.register("gone", value.ObjectOf("source", outside))
	for config, code := range map[string]string{"repository: project, from: absent": "no_branch", "repository: gone": "git_failed", "repository: other": "repository_missing"} {
		s.Publish("{id: w, nodes: {w: {type: workspace, config: {" + config + "}}}}")
		s.ends("w").Has("error.code", `"`+code+`"`)
	}

	s.steps("late", change, passing, "review: {type: review_gate}", "merge: {type: promote, config: {mode: fast_forward}}")
	id := s.Launch("late", "{}")
	question := s.question(id)
	s.checkout.Sh("git branch -f main $(git commit-tree -m Meanwhile -p main main^{tree})")
	s.answer(question, `{"decision": "approve"}`)
	s.ended(id).Has("error.code", `"branch_moved"`)
	s.checkout.Untouched()
	s.isTidy()
}

func TestAnAgentIsHeldToItsBudgetsAndToTheProtocol(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-16", "DUR-17", "DUR-24")
	s := openShop(t, "")
	s.site.Hold("/never")
	s.Do("PUT /api/v1/secrets/KEY", `{"value": "the-agents-key"}`).Is(http.StatusOK)
	s.registerAgent("coder", "KEY", "${{ secrets.KEY }}")
	const greet = `read _; echo '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":1}}'; read _; `
	const begin = greet + `echo '{"jsonrpc":"2.0","id":2,"result":{"sessionId":"s"}}'; read _; `
	var checks []func()
	for name, c := range map[string]struct{ node, script, path, want string }{
		"time":      {node: agent("@get SITE/never", "timeout: 0.3"), path: "error.details.budget", want: `"timeout"`},
		"turns":     {node: agent("@stop max_turn_requests", "max_turns: 1"), path: "error.details.budget", want: `"max_turns"`},
		"goes_on":   {node: agent("@stop max_tokens", ""), path: "usage", want: `{"input_tokens":200,"output_tokens":20,"calls":2}`},
		"tokens":    {node: agent("@say Hi", "max_tokens: 100"), path: "error.details.budget", want: `"max_tokens"`},
		"context":   {node: agent("@context 500\n@get SITE/never", "max_tokens: 400"), path: "error.details.tokens", want: "500"},
		"tools":     {node: agent("@write a 1\n@write b 2\n@get SITE/never", "max_tool_calls: 1"), path: "error.details.budget", want: `"max_tool_calls"`},
		"refuses":   {node: agent("@stop refusal", ""), path: "error.code", want: `"agent_gave_up"`},
		"key":       {node: agent("@say It is $KEY, and $WEIR_KEY.", ""), path: "outputs.reply", want: `"It is <secret>, and ."`},
		"policy":    {node: agent("@ask read a\n@ask execute b\n@sh test $(cat a)$(cat b) = yesno", "permissions: deny, allowed: [read]"), path: "status", want: `"completed"`},
		"garbage":   {script: "echo Welcome!; trap '' TERM; sleep 600", path: "error.code", want: `"agent_protocol"`},
		"long_line": {script: "cat /dev/zero", path: "error.code", want: `"agent_protocol"`},
		"dies":      {script: begin + "sleep 600 & echo Out of memory >&2; exit 9", path: "error.message", want: `"The agent ended (exit status 9) before it had answered session/prompt. Out of memory"`},
		"cut_key":   {script: begin + `printf '%s%1992s' "$KEY" . >&2; exit 9`, path: "error.message", want: `"The agent ended (exit status 9) before it had answered session/prompt. ."`},
		"long_call": {script: begin + `printf '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"tool_call","toolCallId":"1","title":"Read","rawInput":"%8181s%s"}}}\n' . "$KEY"; ` +
			`echo '{"jsonrpc":"2.0","id":3,"result":{"stopReason":"end_turn"}}'; cat`, path: "status", want: `"completed"`},
		"no_key":     {script: greet + `echo '{"jsonrpc":"2.0","id":2,"error":{"code":-32000,"message":"Sign in"}}'; cat`, path: "error.code", want: `"agent_not_signed_in"`},
		"snake_case": {script: begin + `echo '{"jsonrpc":"2.0","id":3,"result":{"stopReason":"end_turn","usage":{"input_tokens":7,"outputTokens":2,"output_tokens":2}}}'; cat`, path: "usage", want: `{"input_tokens":7,"output_tokens":2,"calls":1}`},
	} {
		if c.script != "" {
			s.Do("PUT /api/v1/coding-agents/"+name, value.ObjectOf("command", "sh", "args", []any{"-c", c.script}, "env", value.ObjectOf("KEY", "${{ secrets.KEY }}"))).Is(http.StatusOK)
			c.node = strings.Replace(agent("Work.", ""), "coder", name, 1)
		}
		s.steps(name, c.node)
		id := s.Launch(name, "{}")
		checks = append(checks, func() {
			if s.job(s.ended(id), "work").Has(c.path, c.want); strings.Contains(s.transcript(id), "the-agen") {
				t.Errorf("%s: the transcript has the key", name)
			}
		})
	}
	servertest.Together(checks...)
	s.isTidy()
}

func TestReworkIsBoundedAndNeverStartsAnEmptyConversation(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-24")
	s := openShop(t, "")
	for resume, want := range map[string]string{"resume": "rework_exhausted", "none": "agent_cannot_resume", "lost": "agent_cannot_resume"} {
		s.registerAgent(resume, "RESUME", strings.Replace(resume, "lost", "load", 1))
		forget := map[string]string{"lost": "rm " + s.sessions + "/*; "}[resume]
		s.Publish(fmt.Sprintf(`
id: w
nodes:
  workspace: {type: workspace, config: {repository: project}}
  work: {type: coding_agent, config: {agent: %s, task: Work., max_rounds: 2}}
  check: {type: check_gate, config: {shell: '%secho @recall; false'}}
edges: [workspace.trigger -> work.trigger, work.trigger -> check.trigger, check.False -> work.loop_back]
outputs: {reply: work.reply}`, resume, forget))
		if run := s.ends("w").Has("error.code", `"`+want+`"`); resume == "resume" {
			run.Has("outputs.reply", `"prompt 2"`)
		}
	}
	s.isTidy()
}

func TestAnAgentIsStoppedWhileNobodyAnswers(t *testing.T) {
	t.Parallel()
	for name, flag := range map[string]string{"after a while": "--agent-linger=50ms", "at a shutdown": "--agent-linger=1h"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := openShop(t, "", flag)
			s.steps("w", agent("@ask delete a\n@sh test $(cat a) = no", ""))
			id := s.Launch("w", "{}")
			question := s.question(id)
			if name == "at a shutdown" {
				if err := s.Signal(syscall.SIGTERM); err != nil || s.Ended() != nil {
					t.Fatal(err)
				}
				s.Start()
			}
			if s.Await(id, "paused"); running(s.Data, "") != nil {
				t.Error("the run is paused, and its agent still runs")
			}
			s.answer(question, "false")
			if s.ended(id).Has("status", `"completed"`); !strings.Contains(s.transcript(id), `Your request "Touch a" has been denied.`) {
				t.Errorf("the agent was not told: %s", s.transcript(id))
			}
			s.isTidy()
		})
	}
}
