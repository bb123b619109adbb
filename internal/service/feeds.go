package service

import (
	"slices"
	"sync"
	"time"

	"github.com/weirflow/weir/internal/store"
)

// staleFeed is how long the text of a turn is kept after its last token, in case
// the news of that turn's end was lost.
const staleFeed = 10 * time.Minute

// feeds passes each session's news to its followers. It never waits for one, so
// a slow client cannot hold up a run.
type feeds struct {
	mu        sync.Mutex
	bySession map[string]*feed
	sweptAt   time.Time
}

type feed struct {
	// written is what models have written in this turn, for whoever joins late.
	written   []piece
	heardAt   time.Time
	followers []*follower
}

type follower struct {
	pieces  []piece
	changed bool
}

// piece is a job's tokens, joined.
type piece struct {
	store.Piece
	text []byte
}

func addPiece(pieces []piece, token store.Piece) []piece {
	i := slices.IndexFunc(pieces, func(p piece) bool { return p.RunID == token.RunID && p.Job == token.Job })
	switch {
	case i < 0:
		return append(pieces, piece{token, []byte(token.Text)})
	case token.Restart:
		pieces[i] = piece{token, []byte(token.Text)}
	default:
		pieces[i].text = append(pieces[i].text, token.Text...)
	}
	return pieces
}

func (fs *feeds) of(sessionID string) *feed {
	if fs.bySession == nil {
		fs.bySession = map[string]*feed{}
	}
	if fs.bySession[sessionID] == nil {
		fs.bySession[sessionID] = &feed{}
	}
	return fs.bySession[sessionID]
}

func (fs *feeds) hear(news store.News) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f, isToken := fs.of(news.SessionID), news.Token.RunID != ""
	if isToken {
		f.written, f.heardAt = addPiece(f.written, news.Token), time.Now()
	}
	if news.Ended {
		f.written = nil
	}
	for _, follower := range f.followers {
		if isToken {
			follower.pieces = addPiece(follower.pieces, news.Token)
		} else {
			follower.changed = true
		}
	}
	fs.tidy(news.SessionID)
	if time.Since(fs.sweptAt) > staleFeed {
		fs.sweptAt = time.Now()
		for id := range fs.bySession {
			fs.tidy(id)
		}
	}
}

func (fs *feeds) tidy(sessionID string) {
	if f := fs.bySession[sessionID]; len(f.followers) == 0 && (len(f.written) == 0 || time.Since(f.heardAt) > staleFeed) {
		delete(fs.bySession, sessionID)
	}
}

func (fs *feeds) join(sessionID string) (joined *follower, leave func()) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.of(sessionID)
	joined = &follower{changed: true}
	for _, p := range f.written {
		p.Restart, p.text = true, slices.Clone(p.text)
		joined.pieces = append(joined.pieces, p)
	}
	f.followers = append(f.followers, joined)
	return joined, func() {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		f.followers = slices.DeleteFunc(f.followers, func(other *follower) bool { return other == joined })
		fs.tidy(sessionID)
	}
}

func (fs *feeds) takeChanged(f *follower) (changed bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	changed, f.changed = f.changed, false
	return changed
}

func (fs *feeds) takeTokens(f *follower) (tokens []store.Piece) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, p := range f.pieces {
		p.Text = string(p.text)
		tokens = append(tokens, p.Piece)
	}
	f.pieces = nil
	return tokens
}
