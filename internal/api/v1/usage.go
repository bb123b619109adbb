package v1

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
)

// UsageReport sums up the calls to models. Each counts for the workflow whose own node made it.
type UsageReport struct {
	Total     node.Usage   `json:"total"`
	Days      []UsageShare `json:"days" doc:"Every day of the span, oldest first, as YYYY-MM-DD in UTC."`
	Workflows []UsageShare `json:"workflows" doc:"By id, the most tokens first."`
	Models    []UsageShare `json:"models" doc:"By PROVIDER/MODEL, the most tokens first."`
}

// UsageShare is the part of one day, workflow or model.
type UsageShare struct {
	Name string `json:"name"`
	node.Usage
}

type shares map[string]node.Usage

func (s shares) add(name string, usage node.Usage) { s[name] = s[name].Plus(usage) }

func (s shares) largestFirst() (list []UsageShare) {
	for name, usage := range s {
		list = append(list, UsageShare{name, usage})
	}
	slices.SortFunc(list, func(a, b UsageShare) int {
		return cmp.Or(cmp.Compare(b.Tokens(), a.Tokens()), cmp.Compare(a.Name, b.Name))
	})
	return list
}

func (d *doors) usage() {
	add(d, door{route: "GET /usage", id: "getUsage", summary: "Sum up the tokens that runs have used", need: service.Need{service.ViewAnyRun}}, d.getUsage)
}

func (d *doors) getUsage(ctx context.Context, in *struct {
	Days     int    `query:"days" default:"30" minimum:"1" maximum:"366" doc:"How many, of which today is one."`
	Workflow string `query:"workflow"`
},
) (*UsageReport, error) {
	since, used, err := d.Usage(ctx, in.Days)
	report, days, workflows, models := &UsageReport{}, shares{}, shares{}, shares{}
	for _, u := range used {
		if in.Workflow == "" || u.WorkflowID == in.Workflow {
			report.Total = report.Total.Plus(u.Usage)
			days.add(u.Day.Time().UTC().Format(time.DateOnly), u.Usage)
			workflows.add(u.WorkflowID, u.Usage)
			models.add(u.Model, u.Usage)
		}
	}
	for i := range in.Days {
		day := since.AddDate(0, 0, i).Format(time.DateOnly)
		report.Days = append(report.Days, UsageShare{day, days[day]})
	}
	report.Workflows, report.Models = workflows.largestFirst(), models.largestFirst()
	return report, err
}
