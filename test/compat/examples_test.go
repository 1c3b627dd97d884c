package compat

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// TestExamplesAreAccepted dry-runs the reference's examples on a real API
// server, with the providers answering its conversion requests.
func TestExamplesAreAccepted(t *testing.T) {
	examples := referencePath(t, "examples")
	list, err := os.ReadFile(referencePath(t, "invalid-examples.txt"))
	if err != nil {
		t.Fatal(err)
	}
	invalid := strings.Fields(string(list))
	var members []string
	for _, e := range catalog.Entries() {
		if e.Member != family.Root && !slices.Contains(members, e.Member) {
			members = append(members, e.Member)
		}
	}
	s, err := sandbox.Start(t.Context(), sandbox.Options{Members: members})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })

	tried, accepted := 0, 0
	err = fs.WalkDir(os.DirFS(examples), ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".yaml" {
			return err
		}
		objects, err := manifest.Read(nil, filepath.Join(examples, file))
		for i, o := range objects {
			place := fmt.Sprintf("%s#%d", file, i)
			_, namespaced, shipped := catalog.Find(o.GroupVersionKind().GroupKind())
			if !shipped || slices.Contains(invalid, place) {
				continue
			}
			if refusal := s.Client.Create(t.Context(), fresh(o, namespaced), client.DryRunAll, client.FieldValidation("Strict")); refusal == nil {
				accepted++
			} else if field := refusedByTheReference(t, o, refusal); field != "" {
				t.Logf("%s: the reference refuses it too, for %s", place, field)
				continue
			} else {
				t.Errorf("%s: %v", place, refusal)
			}
			tried++
		}
		return err
	})
	if err != nil || tried == 0 {
		t.Fatalf("tried %d examples: %v", tried, err)
	}
	t.Logf("%d of %d valid examples accepted", accepted, tried)
}

func fresh(o manifest.Object, namespaced bool) *unstructured.Unstructured {
	u := o.DeepCopy()
	delete(u.Object, "metadata")
	u.SetName("example")
	if namespaced {
		u.SetNamespace("default")
	}
	return u
}
