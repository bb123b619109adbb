package worker

import (
	"context"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/store"
)

const (
	// lookEvery bounds the delay when the news of a queued run is lost.
	lookEvery = time.Second
	// mostClaimed bounds one transaction, and so what one lane gets at its turn.
	mostClaimed = 64
	// mostCancelling is how many runs end at once without a place.
	mostCancelling = 16
)

// dispatch takes from the queue's lanes in turn, until none gives anything more.
func (w *Worker) dispatch(ctx context.Context) error {
	if !w.enter() {
		return nil
	}
	defer w.runs.Done()
	for served := true; served && ctx.Err() == nil; {
		if err := w.takeCancelled(ctx); err != nil {
			return err
		}
		var short bool
		var err error
		if served, short, err = w.goRound(ctx); err != nil {
			return err
		} else if !served && !short {
			w.nextLane = store.Lane{}
			w.places.unwanted()
		}
	}
	return nil
}

// goRound visits each lane once, from where the last round stopped. It is short if one lacked a place.
func (w *Worker) goRound(ctx context.Context) (served, short bool, err error) {
	start := w.nextLane
	for from, wrapped := start, start == (store.Lane{}); ; {
		lanes, err := w.Store.Lanes(ctx, from, mostClaimed)
		if err != nil {
			return served, short, err
		}
		last := len(lanes) < mostClaimed
		if end := slices.IndexFunc(lanes, start.NotAfter); wrapped && end >= 0 && start != (store.Lane{}) {
			lanes, last = lanes[:end], true
		}
		claimed, lacking, err := w.serve(ctx, lanes)
		switch served, short = served || claimed, short || lacking; {
		case err != nil || last && wrapped || lacking && w.places.vacant() == 0:
			return served, short, err
		case last:
			from, wrapped = store.Lane{}, true
		default:
			from = lanes[len(lanes)-1].Next()
		}
	}
}

// serve shares the free places among some lanes, and starts the runs that it claims.
func (w *Worker) serve(ctx context.Context, lanes []store.Lane) (served, short bool, err error) {
	shares, each := make([]int, len(lanes)), max(min(w.places.vacant(), mostClaimed)/max(len(lanes), 1), 1)
	var placeless []store.Lane
	for i, lane := range lanes {
		if shares[i] = w.places.take(lane.WorkflowID, each); shares[i] == 0 {
			placeless = append(placeless, lane)
		}
	}
	if short = placeless != nil; len(placeless) == len(lanes) {
		return false, short, nil
	}
	claimed := make([][]*store.Run, len(lanes))
	err = w.Store.Write(ctx, func(tx *store.Tx) (err error) {
		for i, lane := range lanes {
			if shares[i] > 0 && err == nil {
				claimed[i], err = tx.Claim(lane, shares[i], w.lease)
			}
		}
		return err
	})
	for i, lane := range lanes {
		if err != nil {
			claimed[i] = nil
		}
		w.places.leave(lane.WorkflowID, shares[i]-len(claimed[i]))
		for _, run := range claimed[i] {
			served, w.nextLane = true, lane.Next()
			w.runs.Go(func() {
				defer w.leavePlace(lane.WorkflowID)
				w.resume(run)
			})
		}
	}
	if err == nil && !served { // A lane with nothing to give may have held the place that another lacked.
		return w.serve(ctx, placeless)
	}
	return served, short, err
}

func (w *Worker) takeCancelled(ctx context.Context) error {
	room := mostCancelling - int(w.cancelling.Load())
	if waiting, err := w.Store.HasCancelled(ctx); err != nil || !waiting || room == 0 {
		return err
	}
	var claimed []*store.Run
	if err := w.Store.Write(ctx, func(tx *store.Tx) (err error) {
		claimed, err = tx.ClaimCancelled(room, w.lease)
		return err
	}); err != nil {
		return err
	}
	w.cancelling.Add(int64(len(claimed)))
	for _, run := range claimed {
		w.runs.Go(func() {
			w.resume(run)
			w.cancelling.Add(-1)
			nudge(w.queued)
		})
	}
	return nil
}

func (w *Worker) leavePlace(workflowID string) {
	if w.places.leave(workflowID, 1) {
		nudge(w.queued)
	}
}

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
