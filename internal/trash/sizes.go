package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const maxSizesFile = 16 << 20

// updateSizes brings directorysizes up to date after name has come or gone. It is a cache, so a failure costs nothing.
func (c can) updateSizes(name string) {
	path := filepath.Join(c.dir, "directorysizes")
	old, _ := readSmall(path, maxSizesFile)
	var text strings.Builder
	for line := range strings.Lines(old) {
		if fields := strings.Fields(line); len(fields) == 3 {
			if other, err := url.PathUnescape(fields[2]); err == nil && other != name {
				fmt.Fprintln(&text, strings.Join(fields, " "))
			}
		}
	}
	item, errItem := os.Lstat(c.file(name))
	info, errInfo := os.Lstat(c.info(name))
	if errItem == nil && errInfo == nil && item.IsDir() {
		fmt.Fprintln(&text, diskUsage(c.file(name)), info.ModTime().Unix(), escape(name))
	}
	if text.String() == old {
		return
	}
	temp, err := os.CreateTemp(c.dir, "directorysizes.")
	if err != nil {
		return
	}
	_, err = temp.WriteString(text.String())
	if errors.Join(err, temp.Close()) != nil || os.Rename(temp.Name(), path) != nil {
		os.Remove(temp.Name())
	}
}

func diskUsage(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error { // what cannot be read is not counted
		if err == nil {
			size += usage(info)
		}
		return nil
	})
	return size
}
