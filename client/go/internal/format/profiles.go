package format

import (
	"slices"
	"strings"

	"serin.invalid/serin/internal/convert"
)

// PlatformPrefix makes a profile of a cloud platform, as in cloud:kubernetes.
const PlatformPrefix = "cloud:"

const (
	profileKey  = "spring.config.activate.on-profile"
	platformKey = "spring.config.activate.on-cloud-platform"
)

type property struct{ key, value string }

func isPlatformKey(key string) bool {
	return key == platformKey || key == "spring.config.activate.onCloudPlatform"
}

func isConditionKey(key string) bool {
	return key == profileKey || key == "spring.config.activate.onProfile" || key == "spring.profiles" ||
		isPlatformKey(key)
}

func withoutSpace(text string) string {
	isSpace := func(r rune) bool { return strings.ContainsRune(convert.Space, r) }
	return strings.Join(strings.FieldsFunc(text, isSpace), "")
}

// conditionOf returns a YAML document's condition, which is empty if it always counts.
func conditionOf(document *tree) string { return conditionFrom(conditionKeysIn(document, "")) }

func conditionKeysIn(t *tree, prefix string) (found []property) {
	for _, member := range t.children {
		key := prefix + member.name
		if member.kind == mapping && strings.HasPrefix(profileKey, key+".") {
			found = append(found, conditionKeysIn(member.tree, key+".")...)
		} else if member.kind != mapping && isConditionKey(key) {
			if member.text != "" {
				found = append(found, property{key, member.text})
			}
			for _, item := range member.children {
				found = append(found, property{key, item.text})
			}
		}
	}
	return found
}

// conditionFrom returns the condition that a section's properties give it.
func conditionFrom(properties []property) string {
	var alternatives []string
	var platform string
	for _, p := range properties {
		if isPlatformKey(p.key) {
			platform = strings.ToLower(withoutSpace(p.value))
		} else if isConditionKey(p.key) {
			alternatives = append(alternatives, p.value)
		}
	}
	profiles := withoutSpace(strings.Join(alternatives, ","))
	switch {
	case platform == "":
		return profiles
	case profiles == "":
		return PlatformPrefix + platform
	case strings.ContainsAny(profiles, ",|"):
		profiles = "(" + profiles + ")"
	}
	return profiles + "&" + PlatformPrefix + platform
}

// propertiesOf is the inverse of conditionFrom.
func propertiesOf(condition string) []property {
	if at := strings.LastIndex(condition, PlatformPrefix); at >= 0 {
		profiles := strings.TrimSuffix(condition[:at], "&")
		if strings.ContainsAny(profiles, ",|") {
			profiles = strings.TrimSuffix(strings.TrimPrefix(profiles, "("), ")")
		}
		split := []property{{profileKey, profiles}, {platformKey, condition[at+len(PlatformPrefix):]}}
		if profiles == "" {
			split = split[1:]
		}
		if conditionFrom(split) == condition {
			return split
		}
	}
	return []property{{profileKey, condition}}
}

type activeProfiles map[string]bool

// activate returns the profiles, with those that the groups and includes in base add to them.
// With none but platforms, "default" is active and nothing is added.
func activate(profiles []string, base map[string]string) activeProfiles {
	active := activeProfiles{}
	named := map[string][]string{}
	isProfile := func(name string) bool { return !strings.HasPrefix(name, PlatformPrefix) }
	if slices.ContainsFunc(profiles, isProfile) {
		for key, value := range base {
			if key, ok := strings.CutPrefix(key, "spring.profiles."); ok {
				key, _, _ = strings.Cut(key, "[")
				named[key] = append(named[key], convert.List(withoutSpace(value))...)
			}
		}
	} else {
		active["default"] = true
	}
	for queue := slices.Concat(profiles, named["include"]); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !active[name] {
			active[name] = true
			queue = append(queue, named["group."+name]...)
		}
	}
	return active
}

// meets evaluates names joined by !, &, |, commas and parentheses.
func (a activeProfiles) meets(condition string) bool {
	return condition == "" || (&conditionReader{condition, a}).anyOf(0)
}

type conditionReader struct {
	rest   string
	active activeProfiles
}

func (r *conditionReader) consume(operator string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, operator)
	return found
}

func (r *conditionReader) anyOf(depth int) bool {
	met := r.allOf(depth)
	for r.consume("|") || r.consume(",") {
		met = r.allOf(depth) || met
	}
	return met
}

func (r *conditionReader) allOf(depth int) bool {
	met := r.one(depth)
	for r.consume("&") {
		met = r.one(depth) && met
	}
	return met
}

func (r *conditionReader) one(depth int) bool {
	negated := false
	for r.consume("!") {
		negated = !negated
	}
	if depth < maxDepth && r.consume("(") {
		met := r.anyOf(depth + 1)
		r.consume(")")
		return met != negated
	}
	name := r.rest
	if end := strings.IndexAny(name, "!&|,()"); end >= 0 {
		name = name[:end]
	}
	r.rest = r.rest[len(name):]
	return r.active[name] != negated
}
