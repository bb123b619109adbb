package engine

import "time"

func (d *driver) nextWake() (at Instant) {
	if !d.mayStart() {
		return 0
	}
	for _, j := range d.sleeping {
		at = sooner(at, j.RetryAt)
	}
	for _, j := range d.parents {
		at = sooner(at, j.Brood.nextStart())
	}
	return at
}

// sooner takes 0 as never.
func sooner(a, b Instant) Instant {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}

func (d *driver) wakeSleepers() {
	still := d.sleeping[:0]
	for _, j := range d.sleeping {
		if j.RetryAt > d.now() {
			still = append(still, j)
		} else {
			d.queue = append(d.queue, j)
		}
	}
	d.sleeping = still
}

// sleep waits for a job, an answer, the clock or the end of the context.
func (d *driver) sleep() {
	now := d.now()
	if d.urgent || now.Sub(d.lastCommit) >= commitEvery {
		if d.broken == nil && d.commit(d.ctx) != nil {
			return
		}
	}
	until := d.nextWake()
	if len(d.uncommitted) > 0 {
		until = sooner(until, d.lastCommit+Instant(commitEvery.Microseconds()))
	}
	var alarm <-chan time.Time
	var ended <-chan struct{}
	if until != 0 && d.broken == nil {
		timer := time.NewTimer(until.Sub(now))
		defer timer.Stop()
		alarm = timer.C
	}
	if d.ctx.Err() == nil {
		ended = d.ctx.Done()
	} else if d.inFlight == 0 {
		return
	}
	d.mu.Unlock()
	defer d.mu.Lock()
	select {
	case <-d.wake:
	case <-alarm:
	case <-ended:
	}
}

func (d *driver) nudge() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}
