package validate

import (
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

// schedule checks the plan of any node that has one. A blank one only means "not scheduled" (CRON-1).
func (c *checker) schedule(n *graph.Node) {
	var plan node.Schedule
	var scheduled bool
	n.Ask(func(p *node.Processor) { plan, scheduled = p.Schedule(n.Effective) })
	if !scheduled {
		return
	}
	for _, fault := range schedule.Read(schedule.Spec{Schedule: plan}).Faults {
		severity, code := workflow.Error, "SCHEDULE_INVALID"
		if fault.Code == schedule.NoExpression {
			severity, code = workflow.Warning, "SCHEDULE_BLANK"
		}
		c.Add(severity, code, n.SettingLocator(fault.Setting), "Node %q: %s", n.ID, fault.Message).Hint = scheduleHints[fault.Setting]
	}
}

var scheduleHints = map[string]string{
	"cron":     `Give it one of cron ("0 9 * * 1-5"), every (15m) and at (2030-01-31 09:00).`,
	"every":    "Write a number with its unit: s, m, h, d or w. Months need cron.",
	"at":       "Write the year, the month, the day and the time.",
	"timezone": "Use a name such as Europe/Berlin, which follows summer time.",
}
