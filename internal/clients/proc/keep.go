package proc

import (
	"context"
	"strings"
)

// Tail keeps the last bytes that it is given.
type Tail struct {
	Limit int
	// Cut says that there were more.
	Cut  bool
	kept []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	if over := len(t.kept) - t.Limit; over > 0 {
		t.kept, t.Cut = t.kept[over:], true
	}
	return len(data), nil
}

// Text leaves out the rest of a secret that the limit has cut through.
func (t *Tail) Text(ctx context.Context) string {
	text := string(t.kept)
	if s, known := secretsOf(ctx); known && t.Cut {
		text = s.AfterCut(text)
	}
	return strings.ToValidUTF8(text, "")
}

// Head keeps the first bytes that it is given.
type Head struct {
	Limit int
	// Cut says that there were more.
	Cut  bool
	Kept []byte
}

func (h *Head) Write(data []byte) (int, error) {
	room := h.Limit - len(h.Kept)
	h.Kept, h.Cut = append(h.Kept, data[:min(room, len(data))]...), h.Cut || len(data) > room
	return len(data), nil
}

// Text leaves out the start of a secret that the limit has cut through. It need not be UTF-8.
func (h *Head) Text(ctx context.Context) string {
	if s, known := secretsOf(ctx); known && h.Cut {
		return s.BeforeCut(string(h.Kept))
	}
	return string(h.Kept)
}
