// Package cache keeps the last good view of each namespace on disk, in the format that all of Serin's
// SDKs share. docs/reference/sdk.md describes it.
package cache

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	magic            = "serin-cache "
	plainVersion     = magic + "1 "
	encryptedVersion = magic + "2 "
)

var errDamaged = errors.New("it is damaged")

// A Folder holds one client's files. Processes that are the same client may share it.
type Folder struct {
	// Dir is empty if the user has no place for a cache.
	Dir                          string
	AccessKey, PreviousAccessKey string
}

// A Record is the content of a file.
type Record struct {
	HasSecrets bool              `json:"hasSecrets"`
	Releases   []string          `json:"releases"`
	Revision   int64             `json:"revision"`
	Values     map[string]string `json:"values"`
	ViewID     string            `json:"viewId"`

	// How Load found the file.
	Encrypted        bool `json:"-"`
	UnderPreviousKey bool `json:"-"`
}

// Fingerprint returns the 64-bit FNV-1a of data, in hexadecimal.
func Fingerprint(data []byte) string {
	hash := fnv.New64a()
	hash.Write(data)
	return fmt.Sprintf("%016x", hash.Sum64())
}

// Path returns the name of a namespace's file.
func (f *Folder) Path(namespace string) string {
	return filepath.Join(f.Dir, strings.ToLower(namespace)+".cache")
}

// Load returns nil if there is no file.
func (f *Folder) Load(namespace string) (*Record, error) {
	if f.Dir == "" {
		return nil, nil
	}
	file, err := readTrusted(f.Path(namespace))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// A file that does not say whether it has secrets may have, if the client has a key.
	record := &Record{HasSecrets: f.AccessKey != ""}
	heading, body, _ := bytes.Cut(file, []byte("\n"))
	version := plainVersion
	if record.Encrypted = bytes.HasPrefix(heading, []byte(encryptedVersion)); record.Encrypted {
		version = encryptedVersion
	}
	if bytes.HasPrefix(heading, []byte(magic)) && !bytes.HasPrefix(heading, []byte(version)) {
		return nil, errors.New("it is of a version that this library does not know")
	}
	if string(heading) != version+Fingerprint(body) {
		return nil, errDamaged
	}
	if record.Encrypted {
		if body, record.UnderPreviousKey, err = f.decrypt(namespace, body); err != nil {
			return nil, err
		}
	}
	if json.Unmarshal(body, record) != nil || record.ViewID == "" || record.Values == nil {
		return nil, errDamaged
	}
	return record, nil
}

// Save replaces the file in one durable step. Only a record with secrets is encrypted, so that any
// other outlasts a rotation of keys.
func (f *Folder) Save(namespace string, record Record) error {
	if f.Dir == "" {
		return errors.New("there is no home directory; set SERIN_CACHE_DIR")
	}
	// The other SDKs do not take null for an empty collection.
	if record.Releases == nil {
		record.Releases = []string{}
	}
	if record.Values == nil {
		record.Values = map[string]string{}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(record); err != nil {
		return err
	}
	if !record.HasSecrets {
		return replace(f.Path(namespace), plainVersion, text.Bytes())
	}
	sealed, err := f.encrypt(namespace, text.Bytes())
	if err == nil {
		err = replace(f.Path(namespace), encryptedVersion, sealed)
	}
	if err == nil {
		removeAbandonedCopies(f.Path(namespace))
	}
	return err
}

// Remove reports whether there was a file, and it is gone. It works on a full disk.
func (f *Folder) Remove(namespace string) bool {
	return f.Dir != "" && os.Remove(f.Path(namespace)) == nil
}
