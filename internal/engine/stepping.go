package engine

// A run that is launched with Step lets one job begin, and pauses when no begun
// job can go on. Each mail of the kind Next lets one more begin, and Released all.

// stepping is the folded part of that.
type stepping struct {
	On bool
	// Turn is set while one more job may begin.
	Turn bool
}

// unbegun is false for a job that only goes on, after a retry, an answer or a crash.
func (r *Run) unbegun(j *job) bool { return r.Stepping.On && j.Started == 0 }

// admits gives a job the turn, if it needs one. One that only reuses an outcome does not.
func (d *driver) admits(j *job) bool {
	if !d.unbegun(j) {
		return true
	} else if _, reused := d.reusable(j); reused {
		return true
	} else if !d.Stepping.Turn {
		return false
	}
	d.emit(Record{Kind: Admitted, Job: j.Ordinal, Node: j.Node.ID})
	return true
}

func (d *driver) admitUnstepped() {
	if len(d.unstepped) > 0 && (!d.Stepping.On || d.Stepping.Turn) {
		d.queue, d.unstepped = append(d.unstepped, d.queue...), nil
	}
}

// NextJob returns the job that a run which is paused between steps begins next, or else nil.
func (s *Summary) NextJob() *OpenJob {
	for i, job := range s.Unfinished {
		if job.Started == 0 && s.Status == StatusPaused && s.Reason == ReasonStep {
			return &s.Unfinished[i]
		}
	}
	return nil
}
