package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"serin.invalid/serin/internal/convert"
)

// As keys, a properties file's first section for a profile is `%prod` with the value `#--- 1`, and
// its own keys have `%prod.` before them.
const beforeSectionNumber = "#--- "

type section struct {
	number    int64
	condition string
	entries   []property
}

func readSections(text string) (map[string]string, error) {
	parts, err := readProperties(text)
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	setBy := map[string]string{}
	sections := 0
	for _, entries := range parts {
		condition := conditionFrom(withoutRepeats(entries))
		if condition == "" || len(parts) == 1 {
			for _, entry := range entries {
				// As keys, a profile's section always wins, so a file that says otherwise cannot be kept.
				if earlier, ok := setBy[entry.key]; ok {
					return nil, fmt.Errorf("the section of profile %q sets %q in vain, since a later "+
						"section for every profile sets it too; move that one to the top", earlier, entry.key)
				}
				values[entry.key] = entry.value
			}
			continue
		}
		if strings.Contains(condition, ".") {
			return nil, fmt.Errorf("the profile %q has a dot, as its keys do; rename it", condition)
		}
		sections++
		values["%"+condition] = beforeSectionNumber + strconv.Itoa(sections)
		for _, entry := range entries {
			if !isConditionKey(entry.key) {
				values["%"+condition+"."+entry.key] = entry.value
				setBy[entry.key] = condition
			}
		}
	}
	return values, nil
}

// withoutRepeats keeps each key's first place and last value.
func withoutRepeats(entries []property) (kept []property) {
	places := map[string]int{}
	for _, entry := range entries {
		if place, isRepeated := places[entry.key]; isRepeated {
			kept[place] = entry
		} else {
			places[entry.key] = len(kept)
			kept = append(kept, entry)
		}
	}
	return kept
}

// splitSections returns the keys outside any section, and the sections in the file's order.
func splitSections(values map[string]string) (base map[string]string, sections []*section) {
	byKey := map[string]*section{}
	for key, value := range values {
		value, isMarked := strings.CutPrefix(value, beforeSectionNumber)
		if !isMarked || len(key) < 2 || key[0] != '%' || strings.Contains(key, ".") {
			continue
		}
		if number, ok := convert.Int(value); ok {
			byKey[key] = &section{number: number, condition: key[1:]}
		}
	}
	if len(byKey) == 0 {
		return values, nil
	}
	base = map[string]string{}
	for _, entry := range sortedEntries(values) {
		head, key, isMember := strings.Cut(entry.key, ".")
		if section := byKey[head]; section == nil {
			base[entry.key] = entry.value
		} else if isMember {
			section.entries = append(section.entries, property{key, entry.value})
		}
	}
	return base, slices.SortedFunc(maps.Values(byKey), func(a, b *section) int {
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.condition, b.condition))
	})
}

func sortedEntries(values map[string]string) []property {
	entries := make([]property, 0, len(values))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, property{key, values[key]})
	}
	return entries
}

func flattenSections(values map[string]string, profiles []string) Flattened {
	base, sections := splitSections(values)
	flat := Flattened{Keys: base}
	active := activate(profiles, base)
	for _, section := range sections {
		if !active.meets(section.condition) {
			flat.LeftOut = append(flat.LeftOut, section.condition)
			continue
		}
		for _, entry := range section.entries {
			flat.Keys[entry.key] = entry.value
		}
	}
	return flat
}

func writeSections(values map[string]string) string {
	base, sections := splitSections(values)
	var out strings.Builder
	writeProperties(&out, sortedEntries(base))
	for _, section := range sections {
		out.WriteString("#---\n")
		writeProperties(&out, propertiesOf(section.condition))
		writeProperties(&out, section.entries)
	}
	return out.String()
}
