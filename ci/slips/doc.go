// Package slips tests undo from the outside: it really runs everyday mistakes in a scratch home, and takes them back.
package slips
