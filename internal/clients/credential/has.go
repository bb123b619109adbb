package credential

import "context"

// Has reports whether there is a credential of that name.
func (c *Client) Has(ctx context.Context, name string) bool {
	found, _, err := c.source.Find(ctx, name)
	return err == nil && found != nil
}
