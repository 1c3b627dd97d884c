package manifest

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAFolderIsReadUnlessItsKustomizationChangesIt(t *testing.T) {
	object := &fstest.MapFile{Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")}
	for kustomization, read := range map[string]bool{
		"resources: [a.yaml, ./more/]":                 true,
		"resources: [a.yaml]":                          false,
		"resources: [a.yaml, more, ../base]":           false,
		"resources: [a.yaml, more]\nnamespace: shop":   false,
		"resources: [more]\npatches: [{path: a.yaml}]": false,
		"resources: {":                                 false,
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, fstest.MapFS{"a.yaml": object, "more/b.yaml": object, "README.md": {}, "kustomization.yaml": {
			Data: []byte("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n" + kustomization),
		}}); err != nil {
			t.Fatal(err)
		}
		objects, err := Read(nil, dir)
		if refused := err != nil && strings.Contains(err.Error(), "with -k"); refused == read || (len(objects) == 2) != read {
			t.Errorf("%q: got %d objects, and %v", kustomization, len(objects), err)
		}
	}
}
