// Package examples takes the written manifests in examples/ through their whole life.
package examples
