//go:build linux

package crossplane_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// relicCRD is a managed kind that only the stand-in's storage package has.
const relicCRD = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: relics.storage.azure.upbound.io}
spec:
  group: storage.azure.upbound.io
  scope: Cluster
  names: {kind: Relic, listKind: RelicList, plural: relics, singular: relic, categories: [crossplane, managed, azure]}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`

// publishStandIn pushes a member's binary and CRDs as one of provider-upjet-azure's packages.
func publishStandIn(t *testing.T, release xpkg.Release, name, pkg string) {
	t.Helper()
	m, metadata := member(t, name), release
	metadata.Takeover = name == family.Entra // The reference's azuread depends on nothing.
	stream, err := metadata.Stream(repository, m)
	must(t, err)
	stream = bytes.Replace(stream, []byte("github.com/providerazure/provider-azure"), []byte("github.com/crossplane-contrib/provider-upjet-azure"), 1)
	if name == "storage" {
		stream = append(stream, relicCRD...)
	}
	push(t, release, pkg, filepath.Join(repository, "bin", m.Package), stream)
}

// publishTakeover pushes members' takeover packages. The comment stands for the version
// in a real binary, without which two releases would have one digest.
func publishTakeover(t *testing.T, release xpkg.Release, members ...string) {
	t.Helper()
	for _, name := range members {
		publishWith(t, release.ForTakeover(), name, "# "+release.Version+"\n")
	}
}

// installConfiguration is applyConfiguration, and waits until Crossplane has met the constraints.
func (c *controlPlane) installConfiguration(t *testing.T, name string, of xpkg.Release, constraints map[string]string) {
	t.Helper()
	c.awaitHealthy(t, c.applyConfiguration(t, name, of, constraints))
}

// applyConfiguration publishes and applies a Configuration package that depends on some of a release's packages.
func (c *controlPlane) applyConfiguration(t *testing.T, name string, of xpkg.Release, constraints map[string]string) *object {
	t.Helper()
	stream := fmt.Appendf(nil, "apiVersion: meta.pkg.crossplane.io/v1\nkind: Configuration\nmetadata: {name: %s}\nspec:\n  dependsOn:\n", name)
	for pkg, constraint := range constraints {
		stream = fmt.Appendf(stream, "    - {provider: %q, version: %q}\n", of.Registry+"/"+pkg, constraint)
	}
	nothing, err := xpkg.NewRuntime(xpkg.Program{})
	must(t, err)
	image, err := xpkg.Image(platform, nothing, stream)
	must(t, err)
	tag, err := c.release("teams", "v1.0.0").Tag(name)
	must(t, err)
	_, err = xpkg.Push(t.Context(), tag, image)
	must(t, err)
	return c.apply(t, "{apiVersion: pkg.crossplane.io/v1, kind: Configuration, metadata: {name: %s}, spec: {package: %q}}", name, tag)
}
