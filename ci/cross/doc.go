// Package cross tests the programs that are built for other machines: those for Windows under Wine, and the arm64 hook
// under qemu-user. `make test-windows` runs it.
package cross
