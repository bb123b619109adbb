package calc

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type dateIn struct {
	DateTime  any    `json:"datetime" title:"Date and time" doc:"A date, a phrase such as +2 days or next monday, or a number of Unix seconds. Without it, the present."`
	Operation string `json:"operation" node:"hidden" default:"current" enum:"current,timestamp,iso,unix" doc:"How to write the output datetime: current in the format, timestamp as Unix seconds, iso as ISO 8601. unix reads text as Unix seconds, and writes the format."`
	Format    string `json:"format" node:"hidden" default:"Y-m-d H:i:s" max:"1000" doc:"The letters of PHP's date function. A backslash protects a letter."`
	Timezone  string `json:"timezone" node:"hidden" default:"UTC" doc:"The zone to write in, and to read a date in if it names none: Europe/Berlin, PST or +05:30."`
}

type dateOut struct {
	DateTime  string `json:"datetime" title:"Date and time" doc:"The moment, as the operation writes it."`
	ISO       string `json:"iso" node:"hidden" title:"ISO" doc:"The moment in ISO 8601."`
	Timestamp int64  `json:"timestamp" node:"hidden" doc:"The moment in Unix seconds."`
	Operation string `json:"operation" node:"hidden" doc:"As given."`
	Format    string `json:"format" node:"hidden" doc:"As given."`
	Timezone  string `json:"timezone" node:"hidden" doc:"As given."`
}

func dateTime() *node.Processor {
	return node.New("flowdrop_node_processor:date_time", writeDate, node.ResolvesFlowTags, node.ValidatesSettings(checkZone),
		describe("Date & Time", "mdi:calendar-clock", "Writes a date, or the present, in a format and a time zone."))
}

func writeDate(ctx context.Context, in dateIn) (dateOut, error) {
	zone, err := php.ZoneOrUTC(in.Timezone)
	if err != nil {
		return dateOut{}, node.Invalid("%v.", err)
	}
	moment, err := in.moment(zone, node.JobFrom(ctx).Now)
	if err != nil {
		return dateOut{}, err
	}
	moment = moment.In(zone)
	out := dateOut{php.FormatDate(moment, in.Format), php.FormatDate(moment, "c"), moment.Unix(), in.Operation, in.Format, in.Timezone}
	switch in.Operation {
	case "timestamp":
		out.DateTime = strconv.FormatInt(out.Timestamp, 10)
	case "iso":
		out.DateTime = out.ISO
	}
	return out, nil
}

func (in dateIn) moment(zone *time.Location, now func() time.Time) (time.Time, error) {
	const year10000 = 253402300800
	text := strings.TrimSpace(value.Text(in.DateTime))
	_, isText := in.DateTime.(string)
	seconds, isNumber := rows.Number(in.DateTime)
	switch {
	case text == "":
		return now(), nil
	case isNumber && (!isText || in.Operation == "unix"):
		whole, fraction := math.Modf(php.Float(seconds))
		if math.Abs(whole) >= year10000 {
			return time.Time{}, node.Invalid("As Unix seconds, %.40s is past the year 9999. If it is in milliseconds, divide it by 1000.", text)
		}
		return time.Unix(int64(whole), int64(math.Round(fraction*1e6))*1e3), nil
	case in.Operation == "unix":
		return time.Time{}, node.Invalid("The operation unix needs a number of seconds, and %.80q is none.", text)
	}
	moment, err := php.ParseDate(text, zone, now)
	if err != nil {
		return moment, node.Invalid("The datetime cannot be read: %v.", err)
	}
	return moment, nil
}

func checkZone(settings *value.Object, _ node.Expressions) []node.Finding {
	if _, err := php.ZoneOrUTC(settings.Text("timezone")); err != nil {
		return []node.Finding{{Setting: "timezone", Message: err.Error() + "."}}
	}
	return nil
}
