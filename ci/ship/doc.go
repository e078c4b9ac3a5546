// Package ship tests rein as a user gets it: packaged, installed, completed and uninstalled.
package ship
