// Package format turns a namespace's content into keys, and back into a file.
package format

import (
	"errors"
	"path"
	"strings"
	"unicode/utf8"
)

// ContentKey holds the text of a namespace that is not properties.
const ContentKey = "content"

const byteOrderMark = "\uFEFF"

// Format is the syntax of a namespace.
type Format int

// The formats. Text includes XML.
const (
	Properties Format = iota
	YAML
	JSON
	Text
)

// Of returns the format that a namespace's name implies.
func Of(namespace string) Format {
	switch strings.ToLower(path.Ext(namespace)) {
	case ".yaml", ".yml":
		return YAML
	case ".json":
		return JSON
	case ".xml", ".txt":
		return Text
	}
	return Properties
}

// Read returns the values that the config service would serve for a file.
func (f Format) Read(file []byte) (map[string]string, error) {
	text := strings.TrimPrefix(string(file), byteOrderMark)
	// NUL is valid UTF-8, but in a file it means UTF-16 or binary data.
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return nil, errors.New("it is not UTF-8 text")
	}
	if f == Properties {
		return readSections(text)
	}
	return map[string]string{ContentKey: text}, nil
}

// Write is the inverse of Read. Properties are sorted by key.
func (f Format) Write(values map[string]string) string {
	if f == Properties {
		return writeSections(values)
	}
	return values[ContentKey]
}

// Flattened is a namespace as the getters see it.
type Flattened struct {
	Keys map[string]string
	// LeftOut has the conditions of the profiles' sections that did not count.
	LeftOut []string
}

// Flatten returns the keys that a namespace's values give with these profiles active.
func (f Format) Flatten(values map[string]string, profiles []string) (Flattened, error) {
	text := strings.TrimPrefix(values[ContentKey], byteOrderMark)
	switch {
	case f == Properties:
		return flattenSections(values, profiles), nil
	case f == Text || strings.TrimSpace(text) == "":
		return Flattened{}, nil
	case f == JSON:
		return flattenJSON(text)
	}
	return flattenYAML(text, profiles)
}
