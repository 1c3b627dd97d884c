// Package version holds the release that a binary was built from.
package version

// Version is set at link time by the Makefile.
var Version = "v0.0.0-dev"
