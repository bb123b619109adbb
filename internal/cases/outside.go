package cases

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/schemacheck"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// outside is all that an engine would reach, as a case has it. It holds even
// for a node that does not declare what it does.
type outside struct{ *trial }

func (t *trial) seal(e *engine.Engine) {
	o := outside{t}
	e.HTTP, e.Dialer, e.Mail, e.Models, e.Vault, e.Credentials = o, o, mailer{o}, o, o, credentials{o}
}

// refuse fails the case, whatever the node and its error edge make of it.
func (o outside) refuse(ctx context.Context, deed string) error {
	o.fault(`Node %q %s. Give it outputs under "stand_ins".`, node.JobFrom(ctx).NodeID, deed)
	return &node.Error{Code: "sealed", Message: "A test case reaches nothing outside its run."}
}

func (o outside) Do(req *http.Request, options node.HTTPOptions) (*http.Response, error) {
	if options.CheckOnly { // A node's own stand-in asks so whether it would be let through.
		return nil, nil
	}
	return nil, o.refuse(req.Context(), "would send a request")
}

func (o outside) DialContext(ctx context.Context, _, _ string) (net.Conn, error) {
	return nil, o.refuse(ctx, "would open a connection")
}

type credentials struct{ outside }

func (c credentials) Do(req *http.Request, options node.HTTPOptions, _ string, _ func(string)) (*http.Response, error) {
	return c.outside.Do(req, options)
}

func (credentials) Usable(context.Context, string, string) error { return nil }

type mailer struct{ outside }

func (m mailer) Send(ctx context.Context, _ node.Email) (string, error) {
	return "", m.refuse(ctx, "would send mail")
}

func (mailer) Check(context.Context, node.Email) (string, error) { return "<test@weir.invalid>", nil }

// Secret never looks at the environment, so that a case is the same on every machine.
func (o outside) Secret(_ context.Context, name, _ string) (engine.Secret, error) {
	text, err := lookUp(o.secrets, "secret", name)
	return engine.Secret{Name: name, Value: text}, err
}

func (o outside) Var(_ context.Context, name string) (string, error) {
	return lookUp(o.vars, "var", name)
}

func lookUp(given map[string]string, kind, name string) (string, error) {
	if text, ok := given[name]; ok {
		return text, nil
	}
	return "", &node.Error{Code: kind + "_missing", Message: fmt.Sprintf(`There is no %s %q. Give it under "%ss" in the case.`, kind, name, kind)}
}

func (outside) Check(context.Context, node.ModelUse) error { return nil }

func (o outside) Chat(ctx context.Context, request node.ChatRequest) (reply node.ChatReply, err error) {
	o.mu.Lock()
	turn := o.turns
	o.turns++
	o.mu.Unlock()
	if turn >= len(o.model) {
		return reply, o.refuse(ctx, fmt.Sprintf(`would call a model, and "model" has no turn number %d`, turn+1))
	}
	reply.Receipt, reply.Message = node.Receipt{Provider: "test", Model: "stand-in", Usage: node.Usage{Calls: 1}}, o.model[turn]
	reply.Message.ToolCalls = nil
	for i, call := range o.model[turn].ToolCalls {
		call.ID = fmt.Sprintf("call_%d_%d", turn+1, i+1)
		reply.Message.ToolCalls = append(reply.Message.ToolCalls, call)
	}
	if request.Schema != nil && reply.Message.ToolCalls == nil {
		reply.Data, err = fitting(reply.Message.Content, request.Schema)
	}
	if err != nil {
		o.fault(`The model's turn number %d does not fit the schema of node %q: %v.`, turn+1, node.JobFrom(ctx).NodeID, err)
	}
	return reply, err
}

func fitting(text string, schema *value.Object) (any, error) {
	data, err := value.ParseJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	compiled, err := schemacheck.Compile(schema)
	if err != nil {
		return nil, err
	} else if faults := compiled.Faults(data); len(faults) > 0 {
		return nil, errors.New(strings.Join(faults, "; "))
	}
	return data, nil
}

func (o outside) Embed(ctx context.Context, _ string, _ []string) (node.Embeddings, error) {
	return node.Embeddings{}, o.refuse(ctx, "would call a model")
}

func (o outside) Moderate(ctx context.Context, _, _ string) (node.Moderation, error) {
	return node.Moderation{}, o.refuse(ctx, "would call a model")
}

func (o outside) Rerank(ctx context.Context, _, _ string, _ []string) (node.Ranking, error) {
	return node.Ranking{}, o.refuse(ctx, "would call a model")
}
