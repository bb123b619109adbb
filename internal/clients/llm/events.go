package llm

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/weirflow/weir/value"
)

// isStream is false for a server that ignores "stream", and answers in one piece.
func isStream(resp *http.Response) bool {
	return strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream")
}

// readEvents gives take the object in each server-sent event, until take says
// that it was the last, or OpenAI's [DONE] comes. It reports whether either happened.
func readEvents(body io.Reader, take func(event *value.Object) (last bool, err error)) (ended bool, err error) {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, largestReply)
	var data []byte
	for more := true; more; {
		more = lines.Scan()
		if rest, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:")); more && isData {
			data = append(append(data, rest...), '\n')
		}
		if more && len(lines.Bytes()) > 0 {
			continue
		}
		text := bytes.TrimSpace(data)
		data = data[:0]
		if len(text) == 0 {
			continue
		}
		if string(text) == "[DONE]" {
			return true, nil
		}
		event := &value.Object{}
		switch err := event.UnmarshalJSON(text); {
		case err != nil && !more: // The stream was cut inside this event.
			return false, lines.Err()
		case err != nil:
			return false, malformed("%v", err)
		case event.Get("error") != nil:
			return false, reported(event)
		}
		if last, err := take(event); last || err != nil {
			return last, err
		}
	}
	return false, lines.Err()
}

func readObject(body io.Reader) (*value.Object, error) {
	whole := &value.Object{}
	if err := readJSON(body, whole); err != nil {
		return nil, err
	}
	if whole.Get("error") != nil {
		return nil, reported(whole)
	}
	return whole, nil
}

// objects skips the items of a list that are not objects.
func objects(list []any) (found []*value.Object) {
	for _, item := range list {
		if o, ok := item.(*value.Object); ok {
			found = append(found, o)
		}
	}
	return found
}

func count(o *value.Object, name string) int64 {
	n, _ := value.Number(o.Get(name))
	return max(int64(n), 0)
}
