package format

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/magiconair/properties"

	"serin.invalid/serin/internal/convert"
)

const blanks = " \t\f"

var (
	lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// A surrogate pair, or any other escape, so that \\u is not taken for one.
	escapes = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\.`)
)

// readProperties returns the entries of each part between `#---` lines. It joins continued lines
// itself, since the library does not continue a key or a line that ends in CRLF.
func readProperties(text string) ([][]property, error) {
	parts := [][]property{nil}
	lines := strings.Split(lineBreaks.Replace(text), "\n")
	var joined strings.Builder
	for i, line := range lines {
		content := strings.TrimLeft(line, blanks)
		if joined.Len() == 0 && (content == "" || content[0] == '#' || content[0] == '!') {
			if divider := strings.TrimRight(line, convert.Space); divider == "#---" || divider == "!---" {
				parts = append(parts, nil)
			}
			continue
		}
		continuations := (len(content) - len(strings.TrimRight(content, `\`))) % 2
		joined.WriteString(content[:len(content)-continuations])
		if continuations == 1 && i < len(lines)-1 {
			continue
		}
		entry, ok := readEntry(joined.String())
		if !ok {
			return nil, fmt.Errorf(`line %d: \u needs four hex digits; write a backslash as \\`, i+1)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], entry)
		joined.Reset()
	}
	return parts, nil
}

func readEntry(line string) (property, bool) {
	// The library would read each half of a surrogate pair as a character of its own.
	line = escapes.ReplaceAllStringFunc(line, func(escape string) string {
		if len(escape) < len(`\uD83D\uDE00`) {
			return escape
		}
		high, _ := strconv.ParseUint(escape[2:6], 16, 16)
		low, _ := strconv.ParseUint(escape[8:], 16, 16)
		return string(utf16.DecodeRune(rune(high), rune(low)))
	})
	// It also refuses an empty key, which Java allows, so each key is lent a first character.
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	read, err := loader.LoadBytes([]byte("_" + line))
	if err != nil {
		return property{}, false
	}
	key := read.Keys()[0]
	value, _ := read.Get(key)
	return property{key[1:], value}, true
}

// writeProperties gives the same bytes as the other SDKs, which the library's writer does not.
func writeProperties(out *strings.Builder, entries []property) {
	for _, entry := range entries {
		writeEscaped(out, entry.key, " =:", "#!")
		out.WriteByte('=')
		writeEscaped(out, entry.value, "", " ")
		out.WriteByte('\n')
	}
}

func writeEscaped(out *strings.Builder, text, specialAnywhere, specialAtStart string) {
	for i, r := range text {
		switch named := strings.IndexRune("\\\t\n\f\r", r); {
		case named >= 0:
			out.Write([]byte{'\\', `\tnfr`[named]})
		case r < 0x20 || r >= 0x7F && r <= 0x9F || r == 0x2028 || r == 0x2029 || r == 0xFEFF:
			fmt.Fprintf(out, `\u%04X`, r)
		case strings.ContainsRune(specialAnywhere, r) || i == 0 && strings.ContainsRune(specialAtStart, r):
			out.Write([]byte{'\\', byte(r)})
		default:
			out.WriteRune(r)
		}
	}
}
