package serin

import (
	"fmt"
	"log/slog"
	"time"
)

// Options say what a client reads, and from where. A setting that names a variable and is left zero
// here is taken from that variable, then from app.properties, then from server.properties. In those
// files, SERIN_DATA_CENTER is serin.data-center.
type Options struct {
	// App (SERIN_APP) may be empty to read only public namespaces.
	App string
	// Addresses (SERIN_CONFIG) are the HOST:PORT, or grpcs://HOST:PORT, of one or more replicas of the
	// environment's config service.
	Addresses []string
	// Namespaces (SERIN_NAMESPACES) are read in order, and an earlier one wins. By default, application.
	Namespaces []string
	// Environment (SERIN_ENV) makes a config service of another environment refuse the client. It also
	// tells caches apart. Without it Addresses do, so that changing them starts a new cache.
	Environment string

	// AccessKey (SERIN_ACCESS_KEY) is needed unless the app is open.
	AccessKey string
	// PreviousAccessKey (SERIN_PREVIOUS_ACCESS_KEY) opens a cache that was encrypted before a rotation.
	// It is never sent.
	PreviousAccessKey string
	// TLSCAFile (SERIN_TLS_CA_FILE) says whom to trust, if not the system's authorities.
	TLSCAFile string

	// Cluster (SERIN_CLUSTER) and DataCenter (SERIN_DATA_CENTER) are the clusters to try before default.
	Cluster, DataCenter string
	// ClientID (SERIN_CLIENT_ID) places the client in a percentage. By default, the host name.
	ClientID string
	// IP (SERIN_IP) is for branch rules. By default, the address that the connection comes from.
	IP string
	// Labels (SERIN_LABEL) are for branch rules.
	Labels []string
	// Profiles (SERIN_PROFILES) are the active Spring profiles.
	Profiles []string

	// Overrides win over every namespace.
	Overrides map[string]string
	// NoFlatten keeps YAML and JSON namespaces from giving keys, for a program that wants only the text.
	NoFlatten bool

	// Validator judges the configuration as it would be with a new release, before any getter shows it.
	// An error or a panic rejects the release, unless the error is from [TryAgain]. Other people see the
	// error's text, so keep secrets out of it. Calls never overlap, and may come before [Open] returns.
	Validator func(candidate *Snapshot) error
	// CanReject says whether a rollout may take it for a good sign that this client has applied a
	// change. By default, whether there is a Validator or the client is from [Bind].
	CanReject *bool
	// Logger is by default [slog.Default].
	Logger *slog.Logger

	// Cache (SERIN_CACHE) is on by default.
	Cache *bool
	// CacheDir (SERIN_CACHE_DIR) is by default $CACHE_DIRECTORY, or serin under $XDG_CACHE_HOME or ~/.cache.
	CacheDir string
	// CacheName (SERIN_CACHE_NAME) keeps the cache apart from those of programs that may accept other
	// releases. By default, the program's name, its namespaces and its profiles.
	CacheName string
	// LocalDir (SERIN_LOCAL_DIR) makes the client read each namespace from a file, once, and call no server.
	LocalDir string

	// Discover (SERIN_DISCOVER) says whether to use the addresses that replicas advertise. On by default.
	Discover *bool
	// LoadTimeout (SERIN_LOAD_TIMEOUT) is how long [Open] waits for the service. By default, 5 s.
	LoadTimeout time.Duration
	// CheckInterval (SERIN_CHECK_INTERVAL) is how often to compare with another replica. By default, 5 min.
	CheckInterval time.Duration
	// TrafficInterval (SERIN_TRAFFIC_INTERVAL) is how often to report requests. By default, 5 s.
	TrafficInterval time.Duration

	// AppProperties (SERIN_APP_PROPERTIES) and ServerProperties (SERIN_SERVER_PROPERTIES) are the files
	// of settings. By default ./app.properties and /etc/serin/server.properties, which need not exist.
	AppProperties, ServerProperties string
}

// String leaves out the access keys and the overrides.
func (o Options) String() string {
	return fmt.Sprintf("serin.Options{App: %q, Addresses: %q, Namespaces: %q, ...}",
		o.App, o.Addresses, o.Namespaces)
}

// GoString is String, for the %#v verb.
func (o Options) GoString() string { return o.String() }
