//go:build !unix

package cache

import "os"

// Windows has no owner or mode bits to check, and cannot sync a directory.

func readTrusted(path string) ([]byte, error) { return os.ReadFile(path) }

func syncDir(string) error { return nil }
