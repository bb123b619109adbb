package php_test

import (
	"testing"
	"time"

	"github.com/weirflow/weir/internal/lang/php"
)

// The recorded cases of package lang check this package against PHP itself.

func TestAnHourThatComesTwice(t *testing.T) {
	berlin, err := php.Zone("europe/berlin")
	if err != nil {
		t.Fatal(err)
	}
	second := time.Date(2024, 10, 27, 1, 30, 0, 0, time.UTC)
	if got, err := php.ParseDate("now", berlin, func() time.Time { return second }); err != nil || !got.Equal(second) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestZoneTakesOnlyZoneNames(t *testing.T) {
	for _, name := range []string{"", "Local", "../UTC", "/UTC", "Europe/Nowhere"} {
		if zone, err := php.Zone(name); err == nil {
			t.Errorf("%q gave %v", name, zone)
		}
	}
}

func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2024-03-15T10:00:00.5+05:30", "last friday of next month 9am", "@-1.5", "Fri, 15 Mar 24 1:02 PST", "3 weekdays ago", "2020W537"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		date, err := php.ParseDate(text, time.UTC, func() time.Time { return time.Unix(1710513000, 0) })
		if err != nil || date.Year() < 1900 || date.Year() > 9999 {
			return
		}
		printed := php.FormatDate(date.UTC(), "c")
		if again, err := php.ParseDate(printed, time.UTC, nil); err != nil || again.Unix() != date.Unix() {
			t.Errorf("%q printed as %s, which reads as %v, %v", text, printed, again, err)
		}
	})
}

func FuzzSprintf(f *testing.F) {
	f.Add("%'*-8.2s %2$+08.3e %3$X %%")
	f.Fuzz(func(t *testing.T, format string) {
		if text, err := php.Sprintf(format, "é", -1.5, int64(255), nil); err != nil && text != "" {
			t.Errorf("got both %q and %v", text, err)
		}
	})
}
