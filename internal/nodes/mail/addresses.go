package mail

import (
	"net/mail"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// addresses reads text with commas, {name, address}, or a list. An item of a
// list is one address at most, so that text from a form cannot add recipients.
func addresses(parameter string, given any) (read []*mail.Address, err error) {
	if text, isText := given.(string); isText && strings.TrimSpace(text) != "" {
		if read, err = mail.ParseAddressList(strings.TrimSpace(text)); err != nil {
			return nil, node.Invalid("The parameter %q is %.100q, which is not email addresses with commas between them.", parameter, text)
		}
		return read, nil
	}
	items, isList := given.([]any)
	if !isList {
		items = []any{given}
	}
	for _, item := range items {
		if strings.TrimSpace(value.Text(item)) == "" {
			continue
		}
		one, err := address(parameter, item)
		if err != nil {
			return nil, err
		}
		read = append(read, one)
	}
	return read, nil
}

func address(parameter string, given any) (*mail.Address, error) {
	text := value.Text(given)
	named, _ := given.(*value.Object)
	if named.Has("address") {
		text = value.Text(named.Get("address"))
	}
	read, err := mail.ParseAddress(strings.TrimSpace(text))
	if err != nil || named != nil && !named.Has("address") {
		return nil, node.Invalid("The parameter %q has %.100q, which is not one email address.", parameter, text)
	} else if named.Has("name") {
		read.Name = value.Text(named.Get("name"))
	}
	return read, nil
}
