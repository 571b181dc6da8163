package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const unfinishedSuffix = ".serin-new"

func replace(path, version string, body []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// A name of its own, since another process may be saving the same file.
	file, err := os.CreateTemp(dir, filepath.Base(path)+".*"+unfinishedSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = fmt.Fprintf(file, "%s%s\n%s", version, Fingerprint(body), body)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	return syncDir(dir)
}

// removeAbandonedCopies removes the copies, perhaps in plain text, that a crash has left.
// A recent one may still be in use.
func removeAbandonedCopies(path string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		number, isCopy := strings.CutPrefix(strings.TrimSuffix(entry.Name(), unfinishedSuffix), name+".")
		if !isCopy || strings.Trim(number, "0123456789") != "" {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
