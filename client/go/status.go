package serin

// Source says where values came from. A later one is better.
type Source int

const (
	// SourceNone means that nothing has been loaded.
	SourceNone Source = iota
	// SourceCache is the last good release of an earlier run, which no replica has confirmed.
	SourceCache
	// SourceLocal is a file in Options.LocalDir.
	SourceLocal
	// SourceRemote is the config service. Values stay so during a later outage.
	SourceRemote
)

// String returns none, cache, local or remote.
func (s Source) String() string { return [...]string{"none", "cache", "local", "remote"}[s] }

// NamespaceStatus describes one namespace of a [Snapshot].
type NamespaceStatus struct {
	// Name is as in the options, without any ".properties".
	Name   string
	Source Source
	// ViewID names the view in use, and Releases the releases that it is made of.
	ViewID   string
	Releases []string
	// Revision is the service's when the view was put to use. A later release has a higher one.
	Revision int64
	// Deleted means that the service no longer has the namespace, and its last values stay in use.
	Deleted bool
	// HasSecrets means that the values should not be logged or stored in plain text.
	HasSecrets bool
	// Rejection says why the service's current release was rejected, if it was.
	Rejection string
	// Trouble says why that release could not be judged yet, in the words of a [TryAgain].
	Trouble string
}

// Refusal says why the config service turned a client away. Unlike an outage, it takes a person to mend.
type Refusal int

const (
	// RefusalNone means that the client has not been refused.
	RefusalNone Refusal = iota
	// RefusalAccessKey means that the access key is missing or no longer valid.
	RefusalAccessKey
	// RefusalSettings means that a setting, such as the environment, is wrong.
	RefusalSettings
)

// String returns none, access_key or settings.
func (r Refusal) String() string { return [...]string{"none", "access_key", "settings"}[r] }

// Connection describes a client's link to the config service.
type Connection struct {
	// Address is the replica being followed. If it is empty, Err says why there is none.
	Address string
	Err     error
	Refusal Refusal
	// Replicas are the configured addresses and the discovered ones, sorted.
	Replicas []string
}
