package serin

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"serin.invalid/serin/internal/convert"
	"serin.invalid/serin/internal/format"
)

// settingSources finds the settings that the code leaves open. A blank one counts as not given.
type settingSources struct {
	variables map[string]string
	files     []settingsFile
	knownKeys []string
	err       error
}

type settingsFile struct {
	path   string
	values map[string]string
}

func processVariables() map[string]string {
	variables := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return variables
}

// fillOptions sets each option that is zero, from the variables, the files and the defaults.
func fillOptions(o *Options, variables map[string]string, log *slog.Logger) error {
	s := settingSources{variables: variables}
	s.addFile("app-properties", &o.AppProperties, "app.properties")
	s.addFile("server-properties", &o.ServerProperties, "/etc/serin/server.properties")
	s.text("app", &o.App)
	s.list("config", &o.Addresses)
	s.list("namespaces", &o.Namespaces)
	s.text("access-key", &o.AccessKey)
	s.text("previous-access-key", &o.PreviousAccessKey)
	s.text("tls-ca-file", &o.TLSCAFile)
	s.text("cluster", &o.Cluster)
	s.text("data-center", &o.DataCenter)
	s.text("client-id", &o.ClientID)
	s.text("ip", &o.IP)
	s.list("label", &o.Labels)
	s.list("profiles", &o.Profiles)
	s.text("cache-dir", &o.CacheDir)
	s.text("cache-name", &o.CacheName)
	s.text("env", &o.Environment)
	s.text("local-dir", &o.LocalDir)
	s.flag("cache", &o.Cache)
	s.flag("discover", &o.Discover)
	s.duration("load-timeout", &o.LoadTimeout, 5*time.Second)
	s.duration("check-interval", &o.CheckInterval, 5*time.Minute)
	s.duration("traffic-interval", &o.TrafficInterval, 5*time.Second)
	for _, file := range s.files {
		for key := range file.values {
			if strings.HasPrefix(key, "serin.") && !slices.Contains(s.knownKeys, key) {
				log.Warn("a key is not a setting", "key", key, "file", file.path)
			}
		}
	}
	return s.err
}

// find returns a setting's text, and for messages where it is.
func (s *settingSources) find(name string) (text, place string) {
	key := "serin." + name
	s.knownKeys = append(s.knownKeys, key)
	place = "SERIN_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	text = convert.Trim(s.variables[place])
	for _, file := range s.files {
		if text == "" {
			text, place = convert.Trim(file.values[key]), fmt.Sprintf("%s in %q", key, file.path)
		}
	}
	return text, place
}

func (s *settingSources) addFile(name string, option *string, usual string) {
	if s.text(name, option); *option == "" {
		if _, err := os.Lstat(usual); err != nil {
			return
		}
		*option = usual
	}
	values, err := readFile(format.Properties, *option)
	s.err = errors.Join(s.err, err)
	s.files = append(s.files, settingsFile{*option, values})
}

func (s *settingSources) text(name string, option *string) {
	if text, _ := s.find(name); *option == "" {
		*option = text
	}
}

// list copies the caller's slice, which the caller may go on changing.
func (s *settingSources) list(name string, option *[]string) {
	*option = slices.Clone(*option)
	if text, _ := s.find(name); len(*option) == 0 {
		*option = convert.List(text)
	}
}

func (s *settingSources) flag(name string, option **bool) {
	text, place := s.find(name)
	value, ok := true, true
	if *option != nil {
		value = **option
	} else if text != "" {
		value, ok = convert.Bool(text)
	}
	if !ok {
		s.err = errors.Join(s.err, fmt.Errorf("%s is %q; write true or false", place, text))
	}
	*option = &value
}

func (s *settingSources) duration(name string, option *time.Duration, usual time.Duration) {
	text, place := s.find(name)
	if *option != 0 {
		return
	}
	value, ok := usual, true
	if text != "" {
		value, ok = convert.Duration(text)
	}
	if !ok {
		s.err = errors.Join(s.err, fmt.Errorf("%s is %q; write a duration such as 5s", place, text))
	}
	*option = value
}
