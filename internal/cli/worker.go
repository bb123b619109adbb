package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/headroom"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
)

func workerCommand(options local.Options) *cobra.Command {
	p := &process{options: options, Config: server.Config{Role: "worker"}}
	cmd := p.command("worker", "Drive the runs of servers on one Postgres, and serve no API", p.work)
	cmd.Flags().StringVar(&p.listen, "listen", "", "answer health checks and metrics at this `ADDRESS` (default: nowhere)")
	cmd.Flags().StringVar(&p.PublicURL, "public-url", "", "the servers' `URL`, for the links and callbacks that runs send")
	return cmd
}

func (p *process) work(cmd *cobra.Command) error {
	ctx, out := cmd.Context(), cmd.ErrOrStderr()
	if p.DB == "" {
		return errors.New("a worker needs --db, the Postgres of its servers; on SQLite, `weir serve` does all the work")
	} else if p.PublicURL == "" {
		say(out, "There is no --public-url, so the links and callbacks that runs send will point to http://%s.", server.DefaultListen)
	}
	return p.with(ctx, func(s *server.Server) error {
		go headroom.Keep(ctx)
		if p.listen == "" {
			err := s.Start(ctx)
			if err == nil {
				say(out, "Weir is working.")
				<-ctx.Done()
			}
			return err
		}
		listener, address, err := listen(p.listen)
		if err != nil {
			return err
		}
		defer listener.Close()
		if err := s.Start(ctx); err != nil {
			return err
		}
		say(out, "Weir is listening at %s", address)
		return s.ServeProbes(ctx, listener)
	})
}
