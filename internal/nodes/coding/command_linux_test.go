package coding_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/agenttest"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func (s *shop) command(id, config string) {
	s.t.Helper()
	s.Publish(s.site.In(`{id: ` + id + `, confirm: false, nodes: {run: {type: command, config: ` + config + `}}}`))
}

func TestCommands(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-14", "DUR-15", "DUR-16", "DUR-17")
	s := openShop(t, "")
	s.Do("PUT /api/v1/secrets/TOKEN", `{"value": "s3cret-token"}`).Is(http.StatusOK)
	s.Do("PUT /api/v1/secrets/LINES", `{"value": "first line\nsecond line\n"}`).Is(http.StatusOK)
	for i, c := range []struct{ name, config, path, want string }{
		{"no shell reads an argument", `{argv: [printf, "%s|", "a b", "$HOME; *", 5, true]}`, "outputs.stdout", `"a b|$HOME; *|5|true|"`},
		{"a script gets arguments", `{shell: 'echo "$2"; cat >&2; exit 3', argv: [a, "$(id)"], stdin: {a: 1}}`, "outputs", `{"stdout":"$(id)\n","stderr":"{\"a\":1}","exit_code":3,"truncated":false}`},
		{"it sees none of Weir's keys", `{shell: 'env | grep -E "WEIR|OPENAI|MINE"', env: {MINE: 1}}`, "outputs.stdout", `"MINE=1\n"`},
		{"a failure can fail", `{shell: 'echo no >&2; exit 2', fail_on_error: true}`, "error.details", `{"stdout":"","stderr":"no\n","exit_code":2,"truncated":false}`},
		{"a signal is a code", `{shell: 'kill -KILL $$'}`, "outputs.exit_code", "137"},
		{"a cut is whole and flagged", `{argv: [printf, "aää"], max_output: 4}`, "outputs", `{"stdout":"aä","stderr":"","exit_code":0,"truncated":true}`},
		{"a cut leaves no start of a secret", `{argv: [printf, "is %s", "${{ secrets.TOKEN }}"], max_output: 10}`, "outputs.stdout", `"is "`},
		{"nor does a shortened message", `{shell: 'printf "%0292d%s" 0 "$1" >&2; false', argv: ["${{ secrets.TOKEN }}"], fail_on_error: true}`, "error.message",
			`"The program ended with the exit code 1. ` + strings.Repeat("0", 292) + `<secret>"`},
		{"a diff hides a secret of several lines", `{shell: 'git diff --no-index /dev/null - | sed 1,/^@@/d', stdin: "${{ secrets.LINES }}"}`, "outputs.stdout", `"+<secret>\n"`},
		{"a flood is stopped", `{argv: ["yes", MARK], max_output: 8}`, "error.code", `"output_flood"`},
		{"a timeout ends a stubborn family", `{shell: 'trap "" TERM; (sh -c "sleep 600; : MARK" &); sleep 600', timeout: 0.2}`, "error.code", `"timeout"`},
		{"what it leaves behind is stopped", `{shell: 'sh -c "sleep 600; : MARK" & echo done'}`, "outputs.stdout", `"done\n"`},
		{"a missing program is named", `{argv: [no-such-program]}`, "error.code", `"not_started"`},
		{"a null is no argument", `{argv: [echo, null]}`, "error.message", `"Item 2 of argv has no value."`},
		{"a workspace must come first", `{argv: [ls], in_workspace: true}`, "error.code", `"no_workspace"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			own, id, mark := *s, fmt.Sprint("c", i), rand.Text()
			own.t, own.Process = t, &servertest.Process{Client: &servertest.Client{T: t, URL: s.URL, Token: s.Token}}
			own.command(id, strings.ReplaceAll(c.config, "MARK", mark))
			own.job(own.ends(id), "run").Has(c.path, c.want)
			if left := running("/none", mark); left != nil {
				t.Errorf("left over: %q", left)
			}
		})
	}

	s.command("live", `{shell: 'printf "a s3cr"; sleep 0.3; printf "et-token \303"; sleep 0.3; printf "\244 b"; `+agenttest.Agent(t)+` get SITE/hold', env: {T: "${{ secrets.TOKEN }}"}}`)
	s.site.Hold("/hold")
	id := s.Launch("live", "{}")
	events := s.Follow("/api/v1/runs/" + id + "/events")
	for !strings.HasSuffix(events.All("progress.0.text"), "b") && events.Next() != nil {
		continue
	}
	if log := events.All("progress.0.text"); strings.Contains(log, "s3cr") || !strings.HasSuffix(log, " ä b") {
		t.Errorf("the live log is %q", log)
	}
	s.site.Await("/hold", 1)
	s.Do("POST /api/v1/runs/"+id+"/cancel", "{}").Is(http.StatusAccepted)
	if s.Await(id, "cancelled"); running("/none", s.site.URL+"/hold") != nil {
		t.Error("the run is cancelled, and its program still runs")
	}
}

func TestAKilledServersChildrenEndBeforeTheirJobDoes(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-6", "DUR-17")
	s, mark := openShop(t, ""), rand.Text()
	s.command("w", `{shell: 'trap "" TERM; sh -c "sleep 600; : `+mark+`" & `+agenttest.Agent(t)+` get SITE/started; wait'}`)
	id := s.Launch("w", "{}")
	s.site.Await("/started", 1)
	s.Revive()
	if left := running("/none", mark); left != nil {
		t.Errorf("the server has started beside %q", left)
	}
	s.ended(id).Has("error.code", `"outcome_unknown"`)
	s.site.Called("/started", 1)
}

func TestProgramsAreOffUntilTheOperatorAllowsThem(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	for _, n := range []string{"{type: command, config: {argv: [ls]}}", "{type: workspace, config: {repository: a}}"} {
		s.Publish("{id: w, confirm: false, nodes: {n: " + n + "}}")
		s.Run("w", "{}").Has("error.code", `"commands_not_allowed"`)
	}
	for _, source := range []string{"--upload-pack=x", "ext::sh -c x", "relative/path", "https://user:token@example.com/a.git", "ssh://-oProxyCommand=x/a"} {
		s.Do("PUT /api/v1/repositories/a", `{"source": "`+source+`"}`).Refused(http.StatusBadRequest, "REPOSITORY_INVALID")
	}
	s.Do("PUT /api/v1/repositories/a", `{"source": "git@example.com:acme/shop.git"}`).Is(http.StatusOK)
	s.Do("PUT /api/v1/coding-agents/a", `{"command": "./agent"}`).Refused(http.StatusBadRequest, "CODING_AGENT_INVALID")
	s.Holding("administer repositories and agents").Do("PUT /api/v1/coding-agents/a", `{"command": "agent"}`).Is(http.StatusForbidden)
	s.Holding("run commands").Get("/api/v1/repositories").Has("items.0.name", `"a"`).Has("items.0.settings", "null").Has("allows_commands", "false")
	s.Do("DELETE /api/v1/repositories/a", nil).Is(http.StatusNoContent)
	s.Do("DELETE /api/v1/repositories/a", nil).Refused(http.StatusNotFound, "REPOSITORY_NOT_FOUND")
}
