// Package stamp reads the times of a file that package os leaves out.
package stamp
