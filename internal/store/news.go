package store

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/weirflow/weir/value"
)

// News is for whoever follows a session. It is never stored, and may be lost
// between processes. Without a token it says that the session has changed.
type News struct {
	SessionID string `json:"session_id"`
	// Ended says that its turn is over.
	Ended bool  `json:"ended,omitzero"`
	Token Piece `json:"token,omitzero"`
	// Queued is for the workers, and about no session.
	Queued bool `json:"queued,omitzero"`
}

// Piece is the next part of what a model is writing. It is masked.
type Piece struct {
	RunID  string `json:"run_id"`
	Job    int    `json:"job"`
	NodeID string `json:"node_id"`
	Text   string `json:"text"`
	// Restart drops the job's earlier text.
	Restart bool `json:"restart,omitzero"`
}

// Listen has a function hear the news of every process. It must not block, and
// must be set once, before any run is written.
func (s *Store) Listen(hear func(News)) {
	if s.hear = hear; !s.Shared() {
		return
	}
	s.relay = &relay{store: s, sender: rand.Text(), waiting: make(chan News, longestBacklog)}
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.relay.send(ctx) })
	running.Go(func() { s.relay.receive(ctx) })
	s.closers = append(s.closers, func() error { stop(); running.Wait(); return nil })
}

// Announce never blocks.
func (s *Store) Announce(news News) {
	if s.hear != nil {
		s.hear(news)
	}
	if s.relay != nil {
		s.relay.offer(news)
	}
}

func (tx *Tx) announce(news News) { tx.After(func() { tx.store.Announce(news) }) }

const (
	newsChannel    = "weir_news"
	longestBacklog = 1 << 14
	relayEvery     = 25 * time.Millisecond
	// longestPiece keeps a notification under Postgres's 8000 bytes, however its text is escaped.
	longestPiece = 1000
)

// relay carries news between the processes that share a Postgres.
type relay struct {
	store   *Store
	sender  string
	waiting chan News
	// queued is set while such news waits, since once is enough.
	queued atomic.Bool
}

func (r *relay) offer(news News) {
	for rest := news.Token.Text; ; news.Token.Restart = false {
		cut := min(len(rest), longestPiece)
		for cut < len(rest) && !utf8.RuneStart(rest[cut]) {
			cut++
		}
		news.Token.Text, rest = rest[:cut], rest[cut:]
		select {
		case r.waiting <- news:
		default:
		}
		if rest == "" {
			return
		}
	}
}

func (r *relay) send(ctx context.Context) {
	for serial := 0; ; time.Sleep(relayEvery) {
		var payloads []string
		for len(payloads) == 0 || len(r.waiting) > 0 && len(payloads) < longestBacklog {
			select {
			case news := <-r.waiting:
				serial++ // Postgres would fold two equal tokens into one.
				encoded, _ := value.Marshal(&news)
				payloads = append(payloads, r.sender+value.Text(int64(serial))+" "+string(encoded))
			case <-ctx.Done():
				return
			}
		}
		r.queued.Store(false)
		if _, err := r.store.pool.Exec(ctx, `SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload`, newsChannel, payloads); err != nil {
			r.store.log.Debug("cannot tell other processes of a session's progress", "error", err)
		}
	}
}

func (r *relay) receive(ctx context.Context) {
	for {
		err := r.listen(ctx)
		select {
		case <-time.After(time.Second):
			r.store.log.Debug("cannot hear of sessions' progress in other processes", "error", err)
		case <-ctx.Done():
			return
		}
	}
}

func (r *relay) listen(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, r.store.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, "LISTEN "+newsChannel); err != nil {
		return err
	}
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		var news News
		if from, encoded, _ := strings.Cut(notification.Payload, " "); strings.HasPrefix(from, r.sender) || value.Unmarshal([]byte(encoded), &news) != nil {
			continue
		} else if news.Queued {
			r.store.runner.Queued()
		} else {
			r.store.hear(news)
		}
	}
}
