package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/clients/openid"
	"github.com/weirflow/weir/internal/headroom"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
)

func serveCommand(options local.Options) *cobra.Command {
	p := &process{options: options}
	var load []string
	cmd := p.command("serve", "Run the server: stored workflows, the API and the editor", func(cmd *cobra.Command) error { return p.serve(cmd, load) })
	flags := cmd.Flags()
	flags.StringVar(&p.listen, "listen", server.DefaultListen, "listen at this `ADDRESS`")
	flags.StringVar(&p.PublicURL, "public-url", "", "the `URL` at which others reach the server (default: the address)")
	flags.StringSliceVar(&load, "load", nil, "publish the workflow files in `DIR` at the start")
	flags.BoolVar(&p.Paused, "paused", false, "start, resume and delete no run, as for a look at a restored copy")
	flags.DurationVar(&p.Wait, "max-wait", service.DefaultWait, "the longest that a launch waits for its run")
	flags.StringSliceVar(&p.TrustedProxies, "trusted-proxy", nil, "believe X-Forwarded-For from this `ADDRESS` or range")
	flags.StringVar(&p.OIDC.Issuer, "oidc-issuer", "", "let people sign in at the OIDC provider at `URL`")
	flags.StringVar(&p.OIDC.ClientID, "oidc-client-id", "", "Weir's client `ID` there; its secret is WEIR_OIDC_CLIENT_SECRET")
	flags.StringSliceVar(&p.OIDC.Roles, "oidc-role", nil, "give a group's members a role, as `GROUP=ROLE`; the group * is everybody")
	flags.StringSliceVar(&p.OIDC.Scopes, "oidc-scopes", nil, "ask for these `SCOPES` beside openid (default: "+openid.DefaultScopes+")")
	flags.StringVar(&p.OIDC.GroupsClaim, "oidc-groups-claim", "", "read groups from this `CLAIM` (default: "+openid.DefaultGroupsClaim+")")
	flags.StringVar(&p.OIDC.Label, "oidc-label", "", "the provider's `NAME` on the sign-in page (default: SSO)")
	return cmd
}

func (p *process) serve(cmd *cobra.Command, load []string) error {
	files, others, err := readFiles(load)
	if err != nil {
		return fmt.Errorf("--load: %w", err)
	}
	listener, address, err := listen(p.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	p.PublicURL = cmp.Or(p.PublicURL, address)
	p.OIDC.ClientSecret = strings.TrimSpace(os.Getenv("WEIR_OIDC_CLIENT_SECRET"))

	ctx, out := cmd.Context(), cmd.ErrOrStderr()
	return p.with(ctx, func(s *server.Server) error {
		loaded, err := s.Load(ctx, p.options.Workflows, files...)
		if err != nil {
			return err
		}
		refused := false
		for _, other := range others {
			refused = !reportOutcome(out, out, other, false) || refused
		}
		for _, result := range loaded {
			refused = !reportOutcome(out, out, v1.ImportedOf(result), false) || refused
		}
		if refused {
			return exitInvalid
		} else if err := s.Start(ctx); err != nil {
			return err
		}
		p.warnOfFailureWorkflow(cmd, s)
		link, err := s.SetupLink(ctx)
		if err != nil {
			return err
		} else if link != "" {
			say(out, "Create the first admin at %s", link)
		}
		if p.Paused {
			say(out, "Weir is paused: no run starts or goes on.")
		}
		go headroom.Keep(ctx)
		say(out, "Weir is listening at %s", address)
		return s.Serve(ctx, listener)
	})
}
