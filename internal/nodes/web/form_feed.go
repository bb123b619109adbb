package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type feedOut struct {
	StatusCode int `json:"status_code" doc:"The status that the feed answered with."`
	JSON       any `json:"json" title:"JSON" doc:"Its answer, if that is JSON."`
}

// formFeed may be repeated after a crash, since its Idempotency-Key stays the same.
func formFeed() *node.Processor {
	return node.New("weir:form_feed", feed, node.StandIn(pretendToFeed), node.ManagesFeed, node.RequiresEntry,
		node.Waits, node.HasSideEffects, node.Idempotent, node.ResolvesFlowTags, node.Description{
			Label:        "Form Feed",
			Summary:      "Posts an entry to its form's feed now. The form then no longer posts by itself.",
			Category:     "forms",
			Icon:         "mdi:webhook",
			Confirmation: "skip",
		})
}

// feedRequest also names the feed by its host alone, since its path may be a secret.
func feedRequest(ctx context.Context) (in Request, host string, err error) {
	entry, form, err := forms.Selected(ctx)
	if err != nil {
		return in, "", err
	}
	address, err := url.Parse(form.Feed)
	if form.Feed == "" || err != nil {
		return in, "", node.Invalid("The form %q has no feed. Give it an address.", form.ID)
	}
	return Request{
		URL: form.Feed, Method: http.MethodPost, Headers: value.ObjectOf("Idempotency-Key", node.JobFrom(ctx).ID),
		Body: value.ObjectOf("form", value.ObjectOf("id", form.ID, "name", form.Name), "entry", entry),
	}, address.Host, nil
}

func feed(ctx context.Context, _ struct{}) (feedOut, error) {
	in, host, err := feedRequest(ctx)
	if err != nil {
		return feedOut{}, err
	}
	answer, err := Send(ctx, in)
	switch failure, _ := errors.AsType[*node.Error](err); {
	case failure != nil && failure.Code == "http_error":
		failure.Message = fmt.Sprintf("The feed at %s answered %v.", host, failure.Details.Get("status_code"))
	case failure != nil && (failure.Code == "timeout" || failure.Code == "connection_failed"):
		failure.Message, failure.Retryable = fmt.Sprintf("The feed at %s did not answer.", host), true
	case err == nil && answer.StatusCode >= http.StatusMultipleChoices: // Following it would turn the POST into a GET.
		err = &node.Error{Code: "http_error", Message: fmt.Sprintf("The feed at %s redirects. Give the form the address that it has moved to.", host)}
	}
	return feedOut{answer.StatusCode, answer.JSON}, err
}

func pretendToFeed(ctx context.Context, _ struct{}) (feedOut, error) {
	_, host, err := feedRequest(ctx)
	node.TestNote(ctx, "Nothing was posted to %s.", host)
	return feedOut{StatusCode: http.StatusOK}, err
}
