// Package compat holds the CRDs against the API of provider-upjet-azure, "the
// reference". Its facts are in the folder that REFERENCE_DIR names.
package compat

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/test/schema/offline"
)

const repository = "../.."

func referencePath(t *testing.T, name string) string {
	t.Helper()
	dir := os.Getenv("REFERENCE_DIR")
	if dir == "" {
		t.Skip("REFERENCE_DIR is not set")
	}
	return filepath.Join(dir, name)
}

// table reads a file of tab-separated rows, without its header.
func table(t *testing.T, name string, columns int) [][]string {
	t.Helper()
	data, err := os.ReadFile(referencePath(t, name))
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(data)) {
		row := strings.Split(strings.TrimRight(line, "\n"), "\t")
		rows = append(rows, append(row, make([]string, columns-len(row))...))
	}
	return rows[1:]
}

// A referenceKind is a row of kinds.tsv.
type referenceKind struct {
	resource, group, name, plural, versions, externalName string
}

// entra is the folder of provider-upjet-azuread's tables, and starts the names of its groups here.
const entra = "entra/"

// apiTable reads the fields of a group.
func apiTable(t *testing.T, group string) [][]string {
	t.Helper()
	return table(t, path.Join(path.Dir(group), "api", path.Base(group)+".tsv"), 5)
}

// referenceKinds returns the reference's kinds that azurerm and azuread still have.
func referenceKinds(t *testing.T) []referenceKind {
	t.Helper()
	var kinds []referenceKind
	for _, folder := range []string{"", entra} {
		for _, row := range table(t, folder+"kinds.tsv", 7) {
			if row[6] == "yes" {
				kinds = append(kinds, referenceKind{row[0], folder + row[1], row[2], row[3], row[4], row[5]})
			}
		}
	}
	return kinds
}

// eachGroup runs a subtest for each group, with its kinds. `-run /compute$` chooses one.
func eachGroup(t *testing.T, test func(t *testing.T, group string, kinds []referenceKind)) {
	t.Helper()
	groups := map[string][]referenceKind{}
	for _, k := range referenceKinds(t) {
		groups[k.group] = append(groups[k.group], k)
	}
	for group, kinds := range groups {
		t.Run(group, func(t *testing.T) {
			t.Parallel()
			test(t, group, kinds)
		})
	}
}

// groupOf is the reference's name for a kind's group.
func groupOf(e kind.Entry) string {
	switch e.Member {
	case family.Root:
		return "azure"
	case family.Entra:
		return entra + e.Service()
	}
	return e.Member
}

func entryOf(resource string) (kind.Entry, bool) {
	for _, e := range catalog.Entries() {
		if e.Resource == resource {
			return e, true
		}
	}
	return kind.Entry{}, false
}

// crds holds each CRD that was read, by its GroupKind.
var crds sync.Map

func readCRD(t *testing.T, e kind.Entry, namespaced bool) *extv1.CustomResourceDefinition {
	t.Helper()
	read, _ := crds.LoadOrStore(e.GVK(namespaced).GroupKind(), sync.OnceValues(func() (*extv1.CustomResourceDefinition, error) {
		return offline.ReadCRD(repository, e, namespaced)
	}))
	definition, err := read.(func() (*extv1.CustomResourceDefinition, error))()
	if err != nil {
		t.Fatal(err)
	}
	return definition
}
