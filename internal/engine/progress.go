package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const mostProgressBytes = 4 << 20

// progress is the part of a call's transcript that has no record yet.
type progress struct {
	entries []node.TranscriptEntry
	// held is, by kind, the end of a text that may turn out to be a secret, or is half a character.
	held  map[string]string
	size  int
	timer *time.Timer
	ended bool
}

func (s *supervisor) Show(entry node.TranscriptEntry) {
	c, unlock := (*recorder)(s).locked()
	defer unlock()
	if c.progress == nil {
		c.progress = &progress{held: map[string]string{}}
	}
	p := c.progress
	if p.ended {
		return
	}
	if p.size += len(entry.Kind) + len(entry.Text) + len(value.JSON(entry.Data)); p.size > mostProgressBytes {
		c.Warn(fmt.Sprintf("The transcript has reached its limit of %d MB, so the rest is not kept.", mostProgressBytes>>20))
		entry, p.ended, p.held = node.TranscriptEntry{Kind: "truncated", Data: &value.Object{}}, true, nil
	}
	if entry.Data == nil {
		text := p.held[entry.Kind] + entry.Text
		size := wholeCharacters(text[:c.driver.mask.Load().settled(text)])
		entry.Text, p.held[entry.Kind] = text[:size], text[size:]
	} else {
		p.release()
	}
	p.add(entry)
	if p.timer == nil {
		p.timer = time.AfterFunc(commitEvery, func() {
			_, unlock := (*recorder)(s).locked()
			defer unlock()
			if c.flushProgress(false) {
				_ = c.driver.commit(c.driver.ctx) // The driver sees a failure.
				c.driver.noticeContext()
			}
		})
	}
}

func wholeCharacters(text string) int {
	for start := len(text) - 1; start >= max(len(text)-utf8.UTFMax+1, 0); start-- {
		if utf8.RuneStart(text[start]) && !utf8.FullRuneInString(text[start:]) {
			return start
		}
	}
	return len(text)
}

func (p *progress) add(entry node.TranscriptEntry) {
	entry.Text = strings.ToValidUTF8(entry.Text, "\uFFFD")
	switch last := len(p.entries) - 1; {
	case entry.Data == nil && entry.Text == "":
	case entry.Data == nil && last >= 0 && p.entries[last].Data == nil && p.entries[last].Kind == entry.Kind && len(p.entries[last].Text) < 16<<10:
		p.entries[last].Text += entry.Text
	default:
		p.entries = append(p.entries, entry)
	}
}

// release gives up what is held, since nothing will continue it.
func (p *progress) release() {
	for _, kind := range slices.Sorted(maps.Keys(p.held)) {
		p.add(node.TranscriptEntry{Kind: kind, Text: p.held[kind]})
	}
	clear(p.held)
}

// flushProgress reports whether it has made a record.
func (c *call) flushProgress(last bool) bool {
	p := c.progress
	if p == nil {
		return false
	} else if p.timer != nil {
		p.timer.Stop()
	}
	if p.timer = nil; last {
		p.ended = true
		p.release()
	}
	entries := p.entries
	if p.entries = nil; entries == nil {
		return false
	} else if c.driver.noticeContext(); c.driver.broken != nil {
		return false
	}
	c.driver.emit(c.record(Progressed, func(r *Record) { r.Progress = entries }))
	return true
}
