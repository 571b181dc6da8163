package serin

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"serin.invalid/serin/internal/convert"
	"serin.invalid/serin/internal/format"
)

const (
	defaultNamespace = "application"
	maxNamespaces    = 500
	maxNameBytes     = 64
	maxNamespaceName = 128
)

var (
	validName     = regexp.MustCompile(`^[\w-][\w.-]*$`)
	impliedSuffix = regexp.MustCompile(`(?i)(\.properties)+$`)
)

// settings are Options that have been completed and checked. They never change afterwards.
type settings struct {
	Options
	log *slog.Logger
	// activeProfiles are Profiles and, in a pod, the platform.
	activeProfiles []string
	// The values from outside the namespaces.
	overrides, variables map[string]*value
	// bind makes the struct of a client from Bind. It is nil for any other.
	bind func(*Snapshot) (any, error)
}

func newSettings(o Options, variables map[string]string) (*settings, error) {
	log := cmp.Or(o.Logger, slog.Default()).With("logger", "serin")
	if err := fillOptions(&o, variables, log); err != nil {
		return nil, err
	}
	if len(o.Namespaces) == 0 {
		o.Namespaces = []string{defaultNamespace}
	}
	if o.CacheDir = cmp.Or(o.CacheDir, defaultCacheDir(variables)); o.CacheDir != "" {
		// The application may change its working directory later. Without one, there is no cache.
		o.CacheDir, _ = filepath.Abs(o.CacheDir)
	}
	if o.CanReject != nil {
		o.CanReject = new(*o.CanReject)
	}
	// A key that was read from a file often ends in a line break.
	o.AccessKey, o.PreviousAccessKey = convert.Trim(o.AccessKey), convert.Trim(o.PreviousAccessKey)
	if err := normalizeNames(&o); err != nil {
		return nil, err
	}
	if o.LocalDir == "" {
		if err := checkRemote(&o); err != nil {
			return nil, err
		}
	}
	s := &settings{
		Options:        o,
		log:            log,
		activeProfiles: slices.Clone(o.Profiles),
		overrides:      newValues(o.Overrides, overrideRank),
		variables:      newValues(variables, variableRank),
	}
	// Spring tells a pod by the same variables.
	if s.variables["KUBERNETES_SERVICE_HOST"] != nil && s.variables["KUBERNETES_SERVICE_PORT"] != nil {
		s.activeProfiles = append(s.activeProfiles, format.PlatformPrefix+"kubernetes")
	}
	return s, nil
}

// defaultCacheDir is not os.UserCacheDir, so that it is the other SDKs' on every system.
func defaultCacheDir(variables map[string]string) string {
	// systemd sets it, to a list, for a unit with CacheDirectory=.
	if ofUnit := variables["CACHE_DIRECTORY"]; ofUnit != "" {
		first, _, _ := strings.Cut(ofUnit, ":")
		return first
	}
	if xdg := variables["XDG_CACHE_HOME"]; filepath.IsAbs(xdg) {
		return filepath.Join(xdg, "serin")
	}
	if home := variables["HOME"]; home != "" {
		return filepath.Join(home, ".cache", "serin")
	}
	return ""
}

func namespaceName(text string) string { return impliedSuffix.ReplaceAllString(convert.Trim(text), "") }

func checkName(noun, name string, maxBytes int) error {
	if len(name) <= maxBytes && validName.MatchString(name) {
		return nil
	}
	return fmt.Errorf(`%q is not a valid %s name: use 1 to %d ASCII letters, digits and any of "_-.", `+
		"with no dot first", name, noun, maxBytes)
}

func normalizeNames(o *Options) error {
	optional := func(noun string, name *string) error {
		if *name == "" {
			return nil
		}
		*name = convert.Trim(*name)
		return checkName(noun, *name, maxNameBytes)
	}
	err := errors.Join(optional("app", &o.App), optional("environment", &o.Environment),
		optional("cluster", &o.Cluster), optional("cluster", &o.DataCenter))
	if err != nil {
		return err
	}
	if len(o.Namespaces) > maxNamespaces {
		return fmt.Errorf("there are %d namespaces, and the limit is %d", len(o.Namespaces), maxNamespaces)
	}
	seen := map[string]bool{}
	for i, given := range o.Namespaces {
		name := namespaceName(given)
		if err := checkName("namespace", name, maxNamespaceName); err != nil {
			return err
		}
		if seen[strings.ToLower(name)] {
			return fmt.Errorf("namespace %q is listed twice", name)
		}
		seen[strings.ToLower(name)] = true
		o.Namespaces[i] = name
	}
	return nil
}

func checkRemote(o *Options) error {
	for _, address := range o.Addresses {
		if !isAddress(address) {
			return fmt.Errorf("%q is not a gRPC address: write HOST:PORT, such as 127.0.0.1:9080, "+
				"or for TLS %sHOST:PORT", address, tlsScheme)
		}
	}
	switch {
	case len(o.Addresses) == 0:
		return errors.New("no config service was given: set Options.Addresses or SERIN_CONFIG to its " +
			"HOST:PORT, or SERIN_LOCAL_DIR to read files")
	case !isGraphic(o.AccessKey):
		return errors.New("the access key has a space or a character that is not printable ASCII")
	case o.App == "" && strings.EqualFold(o.Namespaces[0], defaultNamespace):
		return errors.New("no app was given: set Options.App or SERIN_APP")
	case !utf8.ValidString(o.ClientID + " " + o.IP + " " + strings.Join(o.Labels, " ")):
		return errors.New("the client id, the IP address or a label is not UTF-8 text")
	case o.CheckInterval < time.Second:
		return errors.New("the check interval is less than 1s")
	case o.TrafficInterval < time.Second || o.TrafficInterval > time.Minute:
		return errors.New("the traffic interval must be from 1s to 1m")
	case o.TLSCAFile != "" || slices.ContainsFunc(o.Addresses, usesTLS):
		// This also loads the system's authorities before any timeout runs, which is slow in a small pod.
		_, err := authorities(o.TLSCAFile)
		return err
	}
	return nil
}

func isGraphic(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}
