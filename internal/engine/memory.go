package engine

// Memory is the host's.
type Memory interface{}

// Session is the conversation that a run is a turn of. Its children inherit it.
type Session struct {
	ID string `json:"id"`
}

// Change is a write to the host's store that commits with a run's records.
type Change interface{}

// memory is a call as its node's way to what is remembered.
type memory call

// sessionForChild returns the session of a child run with this id (MEM-13).
func (r *Run) sessionForChild(string) *Session { return r.Launch.Session }
