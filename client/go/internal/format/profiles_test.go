package format

import (
	"maps"
	"strings"
	"testing"
)

func TestConditions(t *testing.T) {
	active := activate([]string{"a", "b"}, nil)
	for condition, want := range map[string]bool{
		"": true, "a": true, "c": false, "c,b": true, "a&!b": false, "!(c|d)&a": true, "c&d|a": true,
		"default": false, strings.Repeat("(", 1000) + "a": false,
	} {
		if active.meets(condition) != want {
			t.Errorf("%.20q is not %v", condition, want)
		}
	}
}

const sectioned = `at=base
spring.profiles.group.live=prod,eu
#---
spring.config.activate.on-profile=prod&eu
at=prod
#---
spring.config.activate.on-profile=default
at=none
#---
spring.config.activate.on-profile=a,prod
spring.config.activate.on-cloud-platform=kubernetes
at=pod
`

func TestYAMLAndPropertiesHaveTheSameProfiles(t *testing.T) {
	asYAML := strings.NewReplacer("=", ": ", "#---", "---").Replace(sectioned)
	for profiles, want := range map[string]string{
		"": "none", "cloud:kubernetes": "none", "prod": "base", "live": "prod",
		"live cloud:kubernetes": "pod",
	} {
		for format, text := range map[Format]string{Properties: sectioned, YAML: asYAML} {
			got := flatten(t, format, text, strings.Fields(profiles)...)
			if !maps.Equal(got, keys{"at": want, "spring.profiles.group.live": "prod,eu"}) {
				t.Errorf("format %d with %q gave %q; want %s", format, profiles, got, want)
			}
		}
	}
	nested := "spring: {profiles: {include: [x]}}\n---\n" +
		"spring: {config: {activate: {on-profile: [y, x]}}}\na: 1"
	got := flatten(t, YAML, nested, "z")
	if !maps.Equal(got, keys{"a": "1", "spring.profiles.include[0]": "x"}) {
		t.Errorf("got %q", got)
	}
}

func TestPropertiesAreWrittenAsTheyWereRead(t *testing.T) {
	for _, text := range []string{sectioned, "\\#a\\ b\\==\\ x=\\\\\\t\\n\\u0000é\n%cpu=80\n"} {
		values, err := Properties.Read([]byte(text))
		if got := Properties.Write(values); err != nil || got != text {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestPropertiesAreReadAsJavaDoes(t *testing.T) {
	got := flatten(t, Properties,
		"# c\\\na : 1\\\r\n  2\rk\\\n ey v\n=none\ne=\\uD83D\\uDE00\\\\uD83D\nf=${a}\ng\nh=\\")
	want := keys{"a": "12", "key": "v", "": "none", "e": `😀\uD83D`, "f": "${a}", "g": "", "h": ""}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for text, want := range map[string]string{
		"a=1\nb=\\usecret":                    "line 2",
		"a=\xff":                              "UTF-8",
		"#---\nspring.profiles=a.b":           "has a dot",
		"spring.profiles=p\na=1\n#---\na=2\n": "in vain",
	} {
		if _, err := Properties.Read([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", text, err, want)
		}
	}
}
