// Package source reads the packs' YAML and writes the files that are made from it.
// Only the generator and the tests use it.
package source

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"rein/rules/schema"
)

// File is one pack as written.
type File struct {
	// Name is the file's name without .yaml.
	Name string
	schema.Pack
}

// Load reads every pack in a folder, in order of name.
func Load(dir string) ([]File, error) {
	names, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil {
		return nil, err
	}
	files := make([]File, len(names))
	for i, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		if err := decoder.Decode(&files[i].Pack); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for r := range files[i].Rules {
			files[i].Rules[r].Shell = cmp.Or(files[i].Rules[r].Shell, files[i].Shell)
		}
		files[i].Name = strings.TrimSuffix(filepath.Base(name), ".yaml")
	}
	return files, nil
}
