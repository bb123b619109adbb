package engine

import (
	"net/http"

	"github.com/weirflow/weir/node"
)

func (r *recorder) Respond(response node.Response) {
	c, unlock := r.locked()
	defer unlock()
	c.response = &response
}

// respond adds a job's response to its record, if it can still reach anybody.
func (c *call) respond(finished *Record) {
	switch d := c.driver; {
	case c.response == nil || finished.Failure != nil:
		return
	case d.Launch.Parent != nil:
		c.Warn("The response was not sent, because only the workflow that a request starts can answer it.")
	case d.RespondedBy != nil:
		c.Warn("The response was not sent, because the request has been answered already.")
	default:
		finished.Response, d.urgent, d.responding = c.response, true, true
	}
	finished.Warnings = c.warnings
}

func (m *Mask) response(response *node.Response) *node.Response {
	return edited(response, func(r *node.Response) {
		header := make(http.Header, len(r.Header))
		for name, lines := range r.Header {
			header[name] = each(lines, m.Text)
		}
		r.Header, r.Body = header, m.Text(r.Body)
	})
}
