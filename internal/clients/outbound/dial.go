package outbound

import (
	"context"
	"net"
)

// DialContext implements [node.Dialer], under the same guard as a request.
func (c *Client) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	if network != "tcp" {
		return nil, invalidURL("Only TCP connections can be made, not %.40q.", network)
	}
	return c.guarded.dial(ctx, network, address)
}
