// Package packagejson follows a call of npm, pnpm, yarn and bun to the shell text that it would run.
package packagejson

import "rein/hook/internal/recipe"

// Read is a recipe.Reader.
func Read(call *recipe.Call, host recipe.Host) {}
