//go:build unix

package cache

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// readTrusted reads a file that only this user can have written, and that earlier runs could update.
func readTrusted(path string) ([]byte, error) {
	// Opening a named pipe would otherwise block.
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	owner := int(info.Sys().(*syscall.Stat_t).Uid)
	if !info.Mode().IsRegular() || owner != os.Geteuid() || info.Mode()&0o002 != 0 {
		return nil, errors.New("it is not a file that only this user can change")
	}
	if unix.Access(filepath.Dir(path), unix.W_OK) != nil {
		return nil, errors.New("its directory is read-only, so it may have missed a rollback")
	}
	return io.ReadAll(file)
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}
