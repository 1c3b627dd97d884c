// Package plugins runs the example of docs/plugins.md on a real API server, the AWS plugin and moto, all on loopback.
package plugins
