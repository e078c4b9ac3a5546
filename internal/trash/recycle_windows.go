package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// fileOperation is SHFILEOPSTRUCTW, as 64-bit Windows lays it out.
type fileOperation struct {
	_       windows.HWND
	action  uint32
	from, _ *uint16
	flags   uint16
	aborted int32
	_, _    uintptr
}

const (
	actionDelete = 3
	// With warnIfErased, Windows asks before it erases what the bin cannot take, such as a file that is too large.
	silent, noConfirmation, allowUndo, noErrorDialog, warnIfErased = 0x4, 0x10, 0x40, 0x400, 0x4000
)

// Recycle moves a file or folder to the Recycle Bin. It refuses on a drive that has none, where Windows would erase it.
func Recycle(name string) error {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such file or folder")
	} else if err != nil {
		return err
	}
	name, err := locate(name)
	if err != nil {
		return err
	}
	from, err := windows.UTF16FromString(name)
	if err != nil {
		return err
	}
	if windows.GetDriveType(windows.StringToUTF16Ptr(filepath.VolumeName(name)+`\`)) != windows.DRIVE_FIXED {
		return errors.New("a share or a removable drive has none")
	}
	from = append(from, 0) // it is a list, which an empty name ends
	operation := fileOperation{action: actionDelete, from: &from[0], flags: silent | noConfirmation | allowUndo | noErrorDialog | warnIfErased}
	code, _, _ := windows.NewLazySystemDLL("shell32.dll").NewProc("SHFileOperationW").Call(uintptr(unsafe.Pointer(&operation)))
	if code != 0 || operation.aborted != 0 {
		return fmt.Errorf("it may be in use, or too large for the bin (code %#x)", code)
	}
	return nil
}
