package manifest

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsKustomization reports whether a file has a name that Kustomize looks for.
func IsKustomization(path string) bool {
	return slices.Contains(kustomizationNames, filepath.Base(path))
}

// KustomizationIn returns the path of a folder's kustomization, or "" if it has none.
func KustomizationIn(dir string) string {
	for _, name := range kustomizationNames {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// onlyLists reports whether a kustomization names all of its folder's manifests and folders, and does
// nothing else. The files are then what is applied. Only manifests with one of the extensions count.
func onlyLists(kustomization string, extensions []string) bool {
	f, err := os.Open(kustomization)
	if err != nil {
		return false
	}
	defer f.Close()
	parsed, err := Parse(kustomization, f)
	if err != nil || len(parsed) != 1 || !sets.New("apiVersion", "kind", "metadata", "resources").IsSuperset(sets.KeySet(parsed[0].Object)) {
		return false
	}
	resources, _, _ := unstructured.NestedStringSlice(parsed[0].Object, "resources") // Anything else lists nothing.
	listed, present := sets.New[string](), sets.New[string]()
	for _, resource := range resources {
		listed.Insert(path.Clean(resource))
	}
	entries, err := os.ReadDir(filepath.Dir(kustomization))
	for _, entry := range entries {
		name, extension := entry.Name(), strings.ToLower(filepath.Ext(entry.Name()))
		isManifest := slices.Contains(extensions, extension) && slices.Contains(manifestExtensions, extension) && !IsKustomization(name)
		if !strings.HasPrefix(name, ".") && (entry.IsDir() || isManifest) {
			present.Insert(name)
		}
	}
	return err == nil && listed.Equal(present)
}
