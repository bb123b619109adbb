package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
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

	ctx, out := cmd.Context(), cmd.ErrOrStderr()
	return p.with(ctx, func(s *server.Server) error {
		loaded, err := s.Load(ctx, p.options.Workflows, files...)
		if err != nil {
			return err
		}
		refused := false
		for _, other := range others {
			refused = !reportImport(out, out, other) || refused
		}
		for _, result := range loaded {
			refused = !reportImport(out, out, v1.ImportedOf(result)) || refused
		}
		if refused {
			return exitInvalid
		} else if err := s.Start(ctx); err != nil {
			return err
		}
		link, err := s.SetupLink(ctx)
		if err != nil {
			return err
		} else if link != "" {
			say(out, "Create the first admin at %s", link)
		}
		if p.Paused {
			say(out, "Weir is paused: no run starts or goes on.")
		}
		say(out, "Weir is listening at %s", address)
		return s.Serve(ctx, listener)
	})
}
