package generator

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/family"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

func TestANewKindChangesOnlyItsMember(t *testing.T) {
	before, after := generate(t, input()), generate(t, shipping(Resource("azurerm_farm_shed")))
	// No provider is built from these.
	lists := []string{family.ListFile, contractFile, catalogDir + "/zz_members.go", pagesDir + "/README.md"}
	var changed int
	for name, content := range after {
		if bytes.Equal(content, before[name]) || slices.Contains(lists, name) {
			continue
		}
		if changed++; !strings.Contains(name, "/farming") && path.Base(path.Dir(name)) != family.Package("farming") {
			t.Errorf("%s has changed", name)
		}
	}
	if changed == 0 {
		t.Error("nothing has changed")
	}
}

func TestAMemberKnowsOnlyItsTargets(t *testing.T) {
	text := string(generate(t, input())[catalogDir+"/farming/zz_member.go"])
	for name, want := range map[string]bool{"Barn": true, "Farm": true, "ResourceGroup": true, "Well": false} {
		if strings.Contains(text, `Name: "`+name+`"`) != want {
			t.Errorf("the index has %s: %t", name, !want)
		}
	}
}
