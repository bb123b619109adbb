package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/server"
)

const healthPatience = 5 * time.Second

func healthCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Exit with 0 if the server or worker on this machine is ready",
		Long:  "Exit with 0 if the server or worker on this machine is ready.\n\nIt reads WEIR_LISTEN as they do, and so suits a container's health check.",
		Args:  takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := readVariables(cmd.Flags()); err != nil {
				return err
			}
			host, port, err := net.SplitHostPort(address)
			if err != nil {
				return fmt.Errorf("--listen: %w", err)
			} else if net.ParseIP(host).IsUnspecified() {
				host = ""
			}
			req, err := http.NewRequestWithContext(cmd.Context(), http.MethodGet, "http://"+net.JoinHostPort(cmp.Or(host, "localhost"), port)+"/readyz", http.NoBody)
			if err != nil {
				return fmt.Errorf("--listen: %w", err)
			}
			client := http.Client{Timeout: healthPatience, Transport: &http.Transport{}} // With no proxy.
			response, err := client.Do(req)
			if err != nil {
				return failed(err)
			}
			defer response.Body.Close()
			if response.StatusCode != http.StatusOK {
				return failed(fmt.Errorf("%s answered %s", req.URL, response.Status))
			}
			var ready struct{ Status string }
			if json.NewDecoder(response.Body).Decode(&ready) != nil || ready.Status != "ok" { // DUR-17
				return failed(fmt.Errorf("%s was answered by something other than Weir", req.URL))
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&address, "listen", server.DefaultListen, "the `ADDRESS` that it listens at")
	return cmd
}
