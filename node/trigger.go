package node

import "github.com/weirflow/weir/value"

// ListensTo names, from a trigger's settings, the topics on which it starts its
// workflow while that is published. A topic is any text that the firing side
// also uses, such as "mqtt:sensors/door". The event is in the parameter "__event__".
type ListensTo func(settings *value.Object) []string

func (f ListensTo) apply(p *Processor) {
	p.listensTo = f
	IsStart.apply(p)
	IsTrigger.apply(p)
}

// Topics returns those of a processor with a [ListensTo], and otherwise none.
func (p *Processor) Topics(settings *value.Object) []string {
	if p.listensTo == nil {
		return nil
	}
	return p.listensTo(settings)
}
