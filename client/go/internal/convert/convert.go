// Package convert reads text as each type, with the spellings that all of Serin's SDKs accept.
package convert

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Space is ASCII's white space.
const Space = " \t\n\v\f\r"

// Trim removes ASCII white space from both ends.
func Trim(text string) string { return strings.Trim(text, Space) }

// Int reads a decimal integer.
func Int(text string) (int64, bool) {
	number, err := strconv.ParseInt(Trim(text), 10, 64)
	if err != nil {
		return 0, false
	}
	return number, true
}

// Float reads a finite number.
func Float(text string) (float64, bool) {
	text = Trim(text)
	// Unlike C, Go needs an exponent after a hexadecimal number, and allows underscores.
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) || strings.Contains(text, "_") {
		return 0, false
	}
	return number, true
}

// Bool reads true, yes, on or 1, and false, no, off or 0, in any letter case.
func Bool(text string) (value, ok bool) {
	switch strings.ToLower(Trim(text)) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

// Duration reads 250ms, 1.5s or 2d3h4m. A bare number is milliseconds.
func Duration(text string) (time.Duration, bool) {
	text = strings.ToLower(Trim(text))
	if strings.ContainsAny(text, "+-µμ") {
		return 0, false
	}
	if _, isBare := Int(text); isBare {
		text += "ms"
	}
	days := 0.0
	if count, rest, hasDays := strings.Cut(text, "d"); hasDays {
		var ok bool
		if days, ok = Float(count); !ok {
			return 0, false
		}
		text = "0s" + rest
	}
	span, err := time.ParseDuration(text)
	ofDays := math.Round(days * float64(24*time.Hour))
	if err != nil || ofDays >= float64(math.MaxInt64-span) {
		return 0, false
	}
	return span + time.Duration(ofDays), true
}

// List splits at commas, trims the parts and drops the empty ones. The result is never nil.
func List(text string) []string {
	items := []string{}
	for item := range strings.SplitSeq(text, ",") {
		if item = Trim(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
