package worker

import "sync"

// greed is how many places a workflow may hold for each that stays free. One that
// is busy thus leaves a ninth of them to the others, and several never take the last.
const greed = 8

// places counts the runs that this process drives.
type places struct {
	mu   sync.Mutex
	free int
	held map[string]int
	// wanted is set while a run in the queue lacks a place.
	wanted bool
}

// take gives a workflow as many places as it may have, and at most so many.
func (p *places) take(workflowID string, most int) (taken int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken = p.grant(workflowID, most)
	p.wanted = p.wanted || taken == 0
	return taken
}

// takeAhead gives a new run a place, unless that would take it past the queue.
func (p *places) takeAhead(workflowID string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return !p.wanted && p.grant(workflowID, 1) == 1
}

func (p *places) grant(workflowID string, most int) (taken int) {
	for ; taken < most && p.held[workflowID] < greed*p.free; taken++ {
		p.held[workflowID]++
		p.free--
	}
	return taken
}

// leave reports whether the queue wants the places.
func (p *places) leave(workflowID string, count int) (wanted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free += count
	if p.held[workflowID] -= count; p.held[workflowID] == 0 {
		delete(p.held, workflowID)
	}
	return p.wanted
}

func (p *places) unwanted() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wanted = false
}

func (p *places) vacant() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.free
}
