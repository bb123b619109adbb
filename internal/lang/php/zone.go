package php

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Zones must work on a machine that has none installed.
)

// Minutes east of UTC.
var zoneAbbreviations = map[string]int{
	"Z": 0, "GMT": 0, "WET": 0, "WEST": 60, "BST": 60, "CET": 60, "CEST": 120, "EET": 120, "EEST": 180, "MSK": 180,
	"SAST": 120, "HKT": 480, "AWST": 480, "JST": 540, "KST": 540, "ACST": 570, "AEST": 600, "AEDT": 660,
	"NZST": 720, "NZDT": 780, "AST": -240, "ADT": -180, "EST": -300, "EDT": -240, "CST": -360, "CDT": -300,
	"MST": -420, "MDT": -360, "PST": -480, "PDT": -420, "AKST": -540, "AKDT": -480, "HST": -600,
}

var (
	zoneOffset = regexp.MustCompile(`^(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?$`)
	zoneName   = regexp.MustCompile(`^[A-Za-z]+(?:/[\w+-]+){0,2}$`)
	knownZones sync.Map
)

// ZoneOrUTC is [Zone] for a setting, which may be blank or have spaces around it.
func ZoneOrUTC(setting string) (*time.Location, error) {
	return Zone(cmp.Or(strings.TrimSpace(setting), "UTC"))
}

// Zone finds a time zone by name (Europe/Berlin), abbreviation (PST) or offset (+05:30).
func Zone(name string) (*time.Location, error) {
	upper := strings.ToUpper(name)
	if upper == "UTC" {
		return time.UTC, nil
	}
	if minutes, ok := zoneAbbreviations[upper]; ok {
		return time.FixedZone(upper, minutes*60), nil
	}
	if parts := zoneOffset.FindStringSubmatch(upper); parts != nil {
		hours, minutes := Int(parts[2]), Int(parts[3])
		return time.FixedZone(fmt.Sprintf("%s%02d:%02d", parts[1], hours, minutes), int(Int(parts[1]+"60")*(hours*60+minutes))), nil
	}
	if zone, ok := knownZones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	// Local and localtime are the machine's own zone, which no result may depend on.
	if zoneName.MatchString(name) && !strings.Contains(upper, "LOCAL") {
		for _, spelling := range []string{name, Title(name)} {
			if zone, err := time.LoadLocation(spelling); err == nil {
				knownZones.Store(spelling, zone)
				return zone, nil
			}
		}
	}
	return nil, fmt.Errorf("%.60q is not a time zone, such as Europe/Berlin, UTC or +05:30", name)
}
