package serin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"serin.invalid/serin/internal/format"
)

func readFile(syntax format.Format, path string) (map[string]string, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	values, err := syntax.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", path, err)
	}
	return values, nil
}

// loadLocal reads each namespace from its file in LocalDir.
func loadLocal(s *settings) (*state, error) {
	if info, err := os.Stat(s.LocalDir); err != nil {
		return nil, fmt.Errorf("cannot read namespaces: %w", err)
	} else if !info.IsDir() {
		return nil, fmt.Errorf("cannot read namespaces: %q is not a directory", s.LocalDir)
	}
	layers := emptyLayers(s)
	for i, name := range s.Namespaces {
		path := filepath.Join(s.LocalDir, name)
		if format.Of(name) == format.Properties {
			path += ".properties"
		}
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			s.log.Warn("there is no file, so the namespace is empty", "namespace", name, "file", path)
			continue
		}
		values, err := readFile(format.Of(name), path)
		if err != nil {
			return nil, err
		}
		if layers[i], err = newLayer(s, i, &view{values: values}, SourceLocal); err != nil {
			return nil, fmt.Errorf("%q: %w", path, err)
		}
		layers[i].warnOfProfiles(s, nil)
	}
	loaded := newState(s, layers)
	if failure := validate(s, loaded); failure != nil {
		return nil, fmt.Errorf("the local files were rejected: %s", failure.reason)
	}
	return loaded, nil
}
