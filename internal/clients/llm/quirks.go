package llm

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/weirflow/weir/node"
)

// quirks are what a model has said that it does not take. Learning them from its
// refusals spares Weir a table of models, which would always be out of date.
type quirks struct {
	// mostTokens, unless 0, is the largest limit that it takes.
	mostTokens int
	// tooManyTokens, unless 0, is a limit that it refused without naming a better one.
	tooManyTokens    int
	completionTokens bool
	noTemperature    bool
	noStreamOptions  bool
	noSchema         bool
}

var (
	tokenLimit  = regexp.MustCompile(`max_tokens: \d+ > (\d+)|supports at most (\d+) completion tokens`)
	tooMany     = regexp.MustCompile(`max_(completion_)?tokens.*(too large|less than or equal|valid range)`)
	unsupported = regexp.MustCompile(`unsupported|not support|deprecated|unrecognized|unknown|not permitted|unavailable`)
)

// learn returns the quirks with which a refused request is worth sending again, or else q.
func (q quirks) learn(err error, request node.ChatRequest) quirks {
	f, ok := errors.AsType[*failure](err)
	if !ok || f.status != http.StatusBadRequest && f.status != http.StatusUnprocessableEntity {
		return q
	}
	said := strings.ToLower(f.said)
	lacks := func(name string) bool { return strings.Contains(said, name) && unsupported.MatchString(said) }
	switch limit := tokenLimit.FindStringSubmatch(said); {
	case limit != nil:
		if most, _ := strconv.Atoi(limit[1] + limit[2]); q.mostTokens == 0 || 0 < most && most < q.mostTokens {
			q.mostTokens = most
		}
	case tooMany.MatchString(said):
		q.tooManyTokens = request.MaxTokens
	case lacks("max_completion_tokens"):
		q.completionTokens = true
	case lacks("temperature"):
		q.noTemperature = true
	case lacks("stream_options"):
		q.noStreamOptions = true
	case request.Schema != nil && (lacks("response_format") || lacks("output_config") || lacks("output format")):
		q.noSchema = true
	}
	return q
}

// fit changes a request to one that the model takes, and warns of what that changes.
func (q quirks) fit(ctx context.Context, m Model, request node.ChatRequest) node.ChatRequest {
	if q.mostTokens > 0 && request.MaxTokens > q.mostTokens {
		warn(ctx, "%s writes at most %d tokens, so that was the limit, and not %d.", m, q.mostTokens, request.MaxTokens)
		request.MaxTokens = q.mostTokens
	}
	if q.tooManyTokens > 0 && request.MaxTokens >= q.tooManyTokens {
		warn(ctx, "%s refuses a limit of %d tokens, so its own limit applied.", m, request.MaxTokens)
		request.MaxTokens = 0
	}
	if q.noTemperature && request.Temperature != nil {
		warn(ctx, "%s takes no temperature, so %v was left out.", m, *request.Temperature)
		request.Temperature = nil
	}
	return request
}
