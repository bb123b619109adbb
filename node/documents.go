package node

// Documents is the store of texts that can be searched.
type Documents interface{}
