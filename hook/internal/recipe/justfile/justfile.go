// Package justfile follows a call of just to the shell text that it would run.
package justfile

import "rein/hook/internal/recipe"

// Read is a recipe.Reader.
func Read(call *recipe.Call, host recipe.Host) {}
