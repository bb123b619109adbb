package schedule_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
)

func at(text string) time.Time {
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		panic(err)
	}
	return moment
}

func cronIn(expression, zone string) schedule.Spec {
	return schedule.Spec{Schedule: node.Schedule{Cron: expression, Timezone: zone}}
}

func every(text string) schedule.Spec { return schedule.Spec{Schedule: node.Schedule{Every: text}} }

func TestTicks(t *testing.T) {
	testkit.Covers(t, "H22")
	t.Parallel()
	const berlin = "Europe/Berlin"
	office, night := every("4h"), every("6h")
	office.From, office.Until, office.Days = "08:00", "12:00", []time.Weekday{time.Monday}
	night.From, night.Until = "18:00", "00:30"
	for name, c := range map[string]struct {
		spec        schedule.Spec
		after, want string
	}{
		"H22: a time that spring skips":   {cronIn("30 2 * * *", berlin), "2027-03-27T00:00:00Z", "03-27T02:30+01 03-28T03:00+02 03-29T02:30+02"},
		"H22: a time that autumn repeats": {cronIn("30 2 * * *", berlin), "2027-10-30T12:00:00Z", "10-31T02:30+02 11-01T02:30+01"},
		"H22: quarters in spring":         {cronIn("*/15 * * * *", berlin), "2027-03-28T00:20:00Z", "03-28T01:30+01 03-28T01:45+01 03-28T03:00+02 03-28T03:15+02"},
		"H22: quarters in autumn":         {cronIn("*/15 * * * *", berlin), "2027-10-31T00:20:00Z", "10-31T02:30+02 10-31T02:45+02 10-31T02:00+01 10-31T02:15+01"},
		"from inside the repeated hour":   {cronIn("30 2 * * *", berlin), "2027-10-31T01:10:00Z", "11-01T02:30+01"},
		"several skipped times fire once": {cronIn("0,30 2,3 * * *", berlin), "2027-03-28T00:00:00Z", "03-28T03:00+02 03-28T03:30+02 03-29T02:00+02"},
		"a skipped midnight":              {cronIn("@daily", "America/Santiago"), "2027-09-04T12:00:00Z", "09-05T01:00-03 09-06T00:00-03"},
		"the last day of a leap year":     {cronIn("0 12 * * *", berlin), "2040-12-30T12:00:00Z", "12-31T12:00+01 01-01T12:00+01"},
		"day or weekday":                  {cronIn("0 0 13 * fri", ""), "2027-01-07T00:00:00Z", "01-08T00:00Z 01-13T00:00Z 01-15T00:00Z"},
		"the month's last day":            {cronIn("  0 0 L * *\n", ""), "2028-02-01T00:00:00Z", "02-29T00:00Z 03-31T00:00Z"},
		"an interval":                     {every("1h30m"), "2027-01-01T00:00:00Z", "01-01T01:30Z 01-01T03:00Z"},
		"an interval in words":            {every("2 Hours 30 minutes"), "1970-01-02T00:00:00Z", "01-02T01:00Z 01-02T03:30Z"},
		"a unit alone":                    {every("day"), "2027-01-01T05:00:00Z", "01-02T00:00Z"},
		"a window on one day":             {office, "2027-01-01T00:00:00Z", "01-04T08:00Z 01-04T12:00Z 01-11T08:00Z"},
		"a window over midnight":          {night, "2027-01-01T01:00:00Z", "01-01T18:00Z 01-02T00:00Z 01-02T18:00Z"},
		"once":                            {schedule.Spec{Schedule: node.Schedule{At: "2027-07-01 09:00", Timezone: berlin}}, "2027-01-01T00:00:00Z", "07-01T09:00+02 never"},
	} {
		plan, tick := schedule.Read(c.spec), at(c.after)
		var got []string
		for range strings.FieldsSeq(c.want) {
			if tick = plan.Next(tick); tick.IsZero() {
				got = append(got, "never")
			} else {
				got = append(got, tick.In(plan.Zone).Format("01-02T15:04Z07"))
			}
		}
		if strings.Join(got, " ") != c.want || plan.Faults != nil {
			t.Errorf("%s: got %v with the faults %v, want %s", name, got, plan.Faults, c.want)
		}
	}
}

func TestADailyTimeFiresOnceOnEachDayOfAYearInAnyZone(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		zone := rapid.SampledFrom([]string{"Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "Africa/Casablanca", "Asia/Kolkata"}).Draw(t, "zone")
		clock := time.Unix(rapid.Int64Range(0, 4*60).Draw(t, "minute")*60, 0).UTC()
		plan := schedule.Read(cronIn(clock.Format("4 15 * * *"), zone))
		year := rapid.IntRange(2027, 2045).Draw(t, "year")
		tick := time.Date(year, 1, 1, 0, 0, -1, 0, plan.Zone)
		for date := 1; date <= 366; date++ {
			tick = plan.Next(tick).In(plan.Zone)
			if want := time.Date(year, 1, date, 0, 0, 0, 0, time.UTC).Format(time.DateOnly); tick.Format(time.DateOnly) != want {
				t.Fatalf("got %v for %s", tick, want)
			}
		}
	})
}

func TestAPlanThatCannotTickSaysWhy(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "CRON-1", "CRON-2")
	for want, specs := range map[string][]schedule.Spec{
		schedule.NoExpression: {{}, cronIn(" ", "")},
		schedule.InvalidExpression: {
			cronIn("0", ""), cronIn("61 * * * *", ""), cronIn("0 0 30 2 *", "Europe/Berlin"), cronIn("@every 5m", ""), cronIn("TZ=UTC * * * * *", ""),
			cronIn("nonsense", "Mars/Olympus"), cronIn("*/0 * * * *", ""), every("15"), every("0s"), every("500ms"), every("1 month"), every("-5m"), every(strings.Repeat("9", 400) + "d"),
			{Schedule: node.Schedule{At: "tomorrow 09:00"}}, {Schedule: node.Schedule{At: "09:00"}}, {Schedule: node.Schedule{Every: "5m", Cron: "* * * * *"}},
			{Schedule: node.Schedule{Every: "1d"}, From: "09:00", Until: "10:00"}, {Schedule: node.Schedule{Every: "1d"}, From: "nine"},
		},
	} {
		for _, spec := range specs {
			plan, state := schedule.Read(spec), schedule.State{}
			plan.Adopt(&state, at("2027-01-01T00:00:00Z"))
			if firings, problem := plan.Upcoming(state, 5); len(firings) > 0 || problem == nil || problem.Code != want {
				t.Errorf("%+v fires at %v with the problem %v, want %s", spec, firings, problem, want)
			}
		}
	}
}

func TestWhatIsAnnouncedIsWhatFires(t *testing.T) {
	t.Parallel()
	plan, state, now := schedule.Read(cronIn("*/20 1-3 * * *", "Europe/Berlin")), schedule.State{}, at("2027-10-30T22:00:00Z")
	plan.Adopt(&state, now)
	announced, _ := plan.Upcoming(state, 9)
	var fired []time.Time
	for range 12 * 60 {
		if now = now.Add(time.Minute); plan.Take(&state, now, nil) != 0 {
			fired = append(fired, now)
		}
	}
	if !slices.EqualFunc(announced, fired, time.Time.Equal) {
		t.Errorf("announced %v, and fired %v", announced, fired)
	}
}
