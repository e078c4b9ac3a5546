// Package manual tests the examples and the links in README.md and docs.
package manual
