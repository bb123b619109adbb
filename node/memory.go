package node

// Memory keeps values between jobs, runs and turns.
type Memory interface{}
