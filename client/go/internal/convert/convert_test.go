package convert

import (
	"math"
	"slices"
	"testing"
	"time"
)

func check[T comparable](t *testing.T, read func(string) (T, bool), good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		if got, ok := read(text); !ok || got != want {
			t.Errorf("%q gave %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range bad {
		if got, ok := read(text); ok {
			t.Errorf("%q gave %v; want nothing", text, got)
		}
	}
}

func TestInt(t *testing.T) {
	check(t, Int, map[string]int64{" 007\n": 7, "+3": 3, "-9223372036854775808": math.MinInt64},
		"", "1.0", "0x10", "1_000", "9223372036854775808", "\u00a01")
}

func TestFloat(t *testing.T) {
	check(t, Float, map[string]float64{" 1.5 ": 1.5, "+.5": 0.5, "1e3": 1000, "0x10": 16, "1e-999": 0},
		"", "1,5", "inf", "NaN", "1e999", "1_0", "x")
}

func TestBool(t *testing.T) {
	check(t, Bool, map[string]bool{"TRUE": true, " yes ": true, "1": true, "off": false, "0": false},
		"", "t", "2")
}

func TestDuration(t *testing.T) {
	check(t, Duration, map[string]time.Duration{
		"250": 250 * time.Millisecond, "0": 0, " 1.5S ": 1500 * time.Millisecond,
		"20us":   20 * time.Microsecond,
		"2d3h4m": 51*time.Hour + 4*time.Minute, "0.5d": 12 * time.Hour,
	}, "", "-1s", "+1", "1.5", "d", "3h2d", "1 s", "inf", "1µs", "999999d", "9223372036854775807")
}

func TestList(t *testing.T) {
	if got := List(" a, b c,, ,d "); !slices.Equal(got, []string{"a", "b c", "d"}) {
		t.Errorf("got %q", got)
	}
}
