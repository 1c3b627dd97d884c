package generator

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

func TestAGoNameHasOneOwner(t *testing.T) {
	for name, owner := range map[string]string{"FarmList": farm, "FarmParameters": farm, "CRDGroup": "the package itself"} {
		_, err := Generate(input(Kind(name)))
		if want := barn + ": its Go name " + name + " is taken by " + owner + "; rename"; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestANewKindChangesNoOtherKindsTypes(t *testing.T) {
	before := generate(t, input())
	var changed []string
	for name, content := range generate(t, shipping(Resource("azurerm_farm_shed"))) {
		if strings.HasPrefix(name, "apis/") && !bytes.Equal(content, before[name]) {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	if want := []string{
		"apis/cluster/farming/v1beta1/zz_register.go", "apis/cluster/farming/v1beta1/zz_shed_types.go",
		"apis/namespaced/farming/v1beta1/zz_register.go", "apis/namespaced/farming/v1beta1/zz_shed_types.go",
	}; !slices.Equal(changed, want) {
		t.Errorf("got changes in %q, want %q", changed, want)
	}
}

func TestDeepCopiesStayOnlyBesideWrittenTypes(t *testing.T) {
	const written, generated = "apis/reference/", "apis/cluster/farming/v1beta1/"
	root, files := t.TempDir(), generate(t, input())
	earlier := generate(t, input())
	for _, name := range []string{written + "reference.go", written + deepCopyFile, generated + deepCopyFile} {
		earlier[name] = []byte("package x")
	}
	for _, each := range []Files{earlier, files} {
		if err := each.Write(root); err != nil {
			t.Fatal(err)
		}
	}
	for dir, want := range map[string]bool{written: true, generated: false} {
		if _, err := os.Stat(filepath.Join(root, dir, deepCopyFile)); (err == nil) != want {
			t.Errorf("%s%s: got %v, want it kept: %t", dir, deepCopyFile, err, want)
		}
	}
}
