// Package binaries_test holds each provider that was built on its own to what pruning promises.
package binaries_test

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/family"
)

const (
	repository = "../.."
	// The limits are in bytes. A member that has no large service comes to about the median.
	coreLimit, medianLimit = 90e6, 70e6
)

var core = []string{family.Root, "authorization", "containerservice", "storage"}

// built returns the path of each member's own binary. The core four must have one.
func built(t *testing.T) (paths map[string]string, all bool) {
	t.Helper()
	members, err := family.Load(repository)
	if err != nil {
		t.Fatal(err)
	}
	paths = map[string]string{}
	for _, m := range members {
		path, err := filepath.EvalSymlinks(filepath.Join(cmp.Or(os.Getenv("TEST_PROVIDERS"), repository+"/bin"), m.Package))
		if err == nil && filepath.Base(path) == m.Package {
			paths[m.Name] = path
		} else if slices.Contains(core, m.Name) {
			t.Fatalf("%s is not built; run make test", m.Package)
		}
	}
	return paths, len(paths) == len(members)
}

func TestSizes(t *testing.T) {
	paths, all := built(t)
	var sizes []int64
	for member, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if sizes = append(sizes, info.Size()); slices.Contains(core, member) && info.Size() > coreLimit {
			t.Errorf("%s has %d bytes", member, info.Size())
		}
		if member == family.Root && info.Size() > medianLimit {
			t.Errorf("the family's own binary has %d bytes, and few are smaller", info.Size())
		}
	}
	if slices.Sort(sizes); all && sizes[len(sizes)/2] > medianLimit {
		t.Errorf("the median member has %d bytes", sizes[len(sizes)/2])
	}
}

// A provider builds its kinds, each from azurerm's resource, before it looks for its cluster.
func TestEachHasAllItsResources(t *testing.T) {
	paths, _ := built(t)
	for member, path := range paths {
		empty := filepath.Join(t.TempDir(), "kubeconfig")
		if err := os.WriteFile(empty, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), path)
		cmd.Env = []string{"KUBECONFIG=" + empty}
		if out, err := cmd.CombinedOutput(); !strings.Contains(string(out), "cannot find the cluster") {
			t.Errorf("%s: %v\n%s", member, err, out)
		}
	}
}

func TestStorageHoldsNoOtherService(t *testing.T) {
	paths, _ := built(t)
	binary, err := os.ReadFile(paths["storage"])
	if err != nil {
		t.Fatal(err)
	}
	for sdk, want := range map[string]bool{"storageaccounts": true, "virtualnetworks": false, "virtualmachines": false, "managedclusters": false} {
		// So begin the names of a package's functions.
		if bytes.Contains(binary, []byte("/"+sdk+".")) != want {
			t.Errorf("it holds the SDK package %s: %t", sdk, !want)
		}
	}
}

// Every kind's name, or another member's declarations, would have each edit rebuild all members.
func TestAMainImportsNoOtherMember(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "go", "list", "-buildvcs=false", "-deps", "./cmd/provider/storage")
	cmd.Dir = repository
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for path := range strings.FieldsSeq(string(out)) {
		if _, folder, found := strings.Cut(path, "/provider-azure/config"); found {
			got = append(got, folder)
		}
	}
	if slices.Sort(got); !slices.Equal(got, []string{"/catalog/storage", "/conventions", "/storage"}) {
		t.Errorf("of config/ it imports %q", got)
	}
}
