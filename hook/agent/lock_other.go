//go:build !unix

package agent

func lock(string) (unlock func()) { return func() {} }
