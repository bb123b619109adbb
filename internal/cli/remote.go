package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/api"
	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/value"
)

const (
	remoteHelp = "It talks to the server at WEIR_URL (default http://" + server.DefaultListen + "), with the API token in WEIR_TOKEN."
	// remotePatience outlasts a server's wait for a run.
	remotePatience = 10 * time.Minute
	largestPage    = 500
)

// remote is one command that talks to a server.
type remote struct {
	ctx            context.Context
	url, token     string
	stdout, stderr io.Writer
	asJSON         bool
	// encoding, unless empty, is that of the bodies that it sends.
	encoding string
}

// talking completes a command that talks to a server.
func talking(cmd *cobra.Command, args cobra.PositionalArgs, run func(r *remote, args []string) error) *cobra.Command {
	cmd.Long, cmd.Args = strings.TrimSpace(cmd.Short+". "+cmd.Long)+"\n\n"+remoteHelp, takes(args)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r := &remote{
			ctx: cmd.Context(), stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), token: strings.TrimSpace(os.Getenv("WEIR_TOKEN")),
			url: strings.TrimRight(cmp.Or(strings.TrimSpace(os.Getenv("WEIR_URL")), "http://"+server.DefaultListen), "/"),
		}
		r.asJSON, _ = cmd.Flags().GetBool("json") // Not every command has it.
		if address, err := url.Parse(r.url); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return errors.New("WEIR_URL is not of the form https://HOST or https://HOST/PATH")
		} else if r.token == "" {
			return errors.New("set WEIR_TOKEN to an API token, or to the server's WEIR_ADMIN_TOKEN")
		}
		return run(r, args)
	}
	return cmd
}

func withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("json", false, "print the result as JSON")
	return cmd
}

// withList also offers a listing command as its own subcommand "list".
func withList(cmd *cobra.Command) *cobra.Command {
	list := &cobra.Command{Use: "list", Short: cmd.Short, Long: cmd.Long, Args: cmd.Args, RunE: cmd.RunE}
	list.Flags().AddFlagSet(cmd.Flags())
	cmd.AddCommand(list)
	cmd.Args = cobra.NoArgs // Its message names the unknown subcommand.
	return cmd
}

// pathOf joins segments, each of which stays one whatever it holds.
func pathOf(segments ...string) (path string) {
	for _, segment := range segments {
		path += "/" + strings.ReplaceAll(url.PathEscape(segment), ".", "%2E")
	}
	return path
}

// queryOf takes names and values, and leaves out the empty ones.
func queryOf(pairs ...string) url.Values {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return query
}

// call sends a body, unless it is nil, and reads the reply into result, unless that is.
func (r *remote) call(method, path string, body, result any) (err error) {
	var data []byte
	if body != nil {
		if data, err = value.Marshal(body); err != nil {
			return err
		} else if len(data) > api.MaxBody {
			return errors.New("that is more than 8 MiB, the most that a server takes at once")
		}
	}
	return r.send(method, path, "application/json", bytes.NewReader(data), remotePatience, result)
}

// send waits for as long as it takes, if the timeout is 0.
func (r *remote) send(method, path, mediaType string, body io.Reader, timeout time.Duration, result any) error {
	req, err := http.NewRequestWithContext(r.ctx, method, r.url+v1.Prefix+path, body)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+r.token)
	req.Header.Set("Content-Type", mediaType)
	if r.encoding != "" {
		req.Header.Set("Content-Encoding", r.encoding)
	}
	client := http.Client{Timeout: timeout, CheckRedirect: noRedirects}
	response, err := client.Do(req)
	if err != nil {
		return failed(fmt.Errorf("cannot reach the server at %s: %w", req.URL.Host, errors.Unwrap(err)))
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return failed(fmt.Errorf("reading the server's reply: %w", err))
	}
	return r.read(response, data, result)
}

// noRedirects is because following one would turn a write into a read.
func noRedirects(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

func (r *remote) read(response *http.Response, data []byte, result any) error {
	var refusal api.Failure
	switch ok := response.StatusCode < http.StatusMultipleChoices; {
	case response.StatusCode == http.StatusNoContent && result == nil, ok && result != nil && value.Unmarshal(data, result) == nil:
		return nil
	case ok || value.Unmarshal(data, &refusal) != nil || refusal.Code == "":
		return failed(fmt.Errorf("%s answered %s, and not as Weir does; check WEIR_URL", response.Request.URL.Host, response.Status))
	}
	report(r.stderr, refusal.Details)
	refusal.Status = response.StatusCode
	var err error = refusalError{&refusal}
	if response.StatusCode == http.StatusBadRequest || response.StatusCode == http.StatusUnprocessableEntity {
		return err
	}
	return failed(err)
}

// refusalError is a server's refusal, whose details have been reported.
type refusalError struct{ *api.Failure }

func (e refusalError) Error() string { return fmt.Sprintf("%s (%s)", e.Message, e.Code) }

func (r *remote) get(path string, query url.Values, result any) error {
	return r.call(http.MethodGet, path+"?"+query.Encode(), nil, result)
}

// pages reads up to limit items of a list whose next page is asked for by this parameter.
func pages[T any](r *remote, path string, query url.Values, cursor string, limit int) (items []T, err error) {
	if limit < 1 {
		return nil, errors.New("--limit must be at least 1")
	}
	for len(items) < limit {
		var page struct {
			Items []T `json:"items"`
			Next  any `json:"next"`
		}
		query.Set("limit", strconv.Itoa(min(limit-len(items), largestPage)))
		if err := r.get(path, query, &page); err != nil {
			return nil, err
		} else if items = append(items, page.Items...); page.Next == nil {
			return items, nil
		}
		query.Set(cursor, value.Text(page.Next))
	}
	say(r.stderr, "There are more than %d. Raise --limit to see them.", limit)
	return items, nil
}
