package local

import (
	"context"

	"github.com/weirflow/weir/value"
)

// Fire starts the runs that listen to a topic.
type Fire func(ctx context.Context, topic, key string, data *value.Object) (runIDs []string, err error)

// Listener is a host's source of events. Only a server calls it.
type Listener func(context.Context, Fire) error
