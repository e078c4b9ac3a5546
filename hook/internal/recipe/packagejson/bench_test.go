//go:build unix

package packagejson

import (
	"testing"

	"rein/hook/internal/recipe"
	"rein/hook/internal/recipe/internal/testhost"
)

type idleHost struct{ *testhost.Host }

func (idleHost) Run(recipe.Step) string { return "" }

func BenchmarkNpmTest(b *testing.B) {
	host := testhost.New(b, files)
	read := func(call *recipe.Call, _ recipe.Host) { Read(call, idleHost{host}) }
	for b.Loop() {
		host.Read(read, "top", "npm", "test")
	}
}
