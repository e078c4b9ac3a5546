// Package makefile follows a call of GNU make to the shell text that it would run.
package makefile

import "rein/hook/internal/recipe"

// Read is a recipe.Reader.
func Read(call *recipe.Call, host recipe.Host) {}
