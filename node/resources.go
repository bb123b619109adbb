package node

import "io"

// Resources keeps what the jobs of a run share, such as a connection.
type Resources interface {
	// Share returns the resource with this key, which create makes if there is
	// none. create must not block. Each is closed when the run ends or pauses.
	Share(key any, create func() io.Closer) io.Closer
}
