package trash

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Item is one thing in the trash.
type Item struct {
	// Name is what it is called there, and Path where it came from.
	Name string
	Path string
	// Deleted is zero if the trash does not say.
	Deleted time.Time

	can can
	// written orders the items of one second.
	written time.Time
}

// List returns the items of every trash, newest first, and what is wrong with each that had to be left out.
func (t *Trash) List() (items []Item, faults []error) {
	cans := []can{t.home}
	for _, top := range t.volumes {
		cans = append(cans, cansOn(top)...)
	}
	for _, c := range cans {
		if c.check(false) != nil {
			continue
		}
		infos, err := os.ReadDir(filepath.Join(c.dir, "info"))
		if err != nil {
			faults = append(faults, err)
		}
		for _, info := range infos {
			name, ok := strings.CutSuffix(info.Name(), infoSuffix)
			if _, err := os.Lstat(c.file(name)); !ok || err != nil || name == "" || name == "." || name == ".." {
				continue
			}
			if item, err := c.read(name); err != nil {
				faults = append(faults, fmt.Errorf("%s is left out: %w; the item itself is %s", c.info(name), err, c.file(name)))
			} else {
				items = append(items, item)
			}
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Or(b.Deleted.Compare(a.Deleted), b.written.Compare(a.written)) })
	return items, faults
}

// Restore moves back the newest item that came from a path or, failing that, the one with that name in the trash.
// It never overwrites.
func (t *Trash) Restore(pathOrName string) (Item, error) {
	items, faults := t.List()
	written, _ := filepath.Abs(pathOrName) // with no working folder, only a name can match
	located, _ := locate(pathOrName)
	at := slices.IndexFunc(items, func(item Item) bool { return item.Path == written || item.Path == located })
	if at < 0 {
		at = slices.IndexFunc(items, func(item Item) bool { return item.Name == pathOrName })
	}
	if at < 0 {
		return Item{}, errors.Join(append(faults, fmt.Errorf("%s is not in the trash; `rein trash --list` shows what is", pathOrName))...)
	}
	return items[at], items[at].restore()
}

func (i Item) restore() error {
	// A link on a shared filesystem must not lead off it, not even to make folders.
	for dir := filepath.Dir(i.Path); !i.can.atHome && len(dir) > len(i.can.top); dir = filepath.Dir(dir) {
		if target, err := filepath.EvalSymlinks(dir); err == nil && !within(target, i.can.top) {
			return fmt.Errorf("%s leads off its filesystem, so nothing was restored; the item is %s", dir, i.can.file(i.Name))
		}
	}
	if err := os.MkdirAll(filepath.Dir(i.Path), 0o777); err != nil {
		return err
	}
	err := move(i.can.file(i.Name), i.Path)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, so the item stays in the trash; move that aside and try again", i.Path)
	} else if err != nil {
		return fmt.Errorf("%s was not restored: %w; the item is %s", i.Path, err, i.can.file(i.Name))
	}
	err = os.Remove(i.can.info(i.Name))
	i.can.updateSizes(i.Name)
	return err
}
