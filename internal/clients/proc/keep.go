package proc

import "strings"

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

func (t *Tail) String() string { return strings.ToValidUTF8(string(t.kept), "") }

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
