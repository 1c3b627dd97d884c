// Package xpazure tests the built command line against a real kube-apiserver,
// the built providers and the simulator. `make build` must have run.
package xpazure
