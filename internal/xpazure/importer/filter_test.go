package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

const (
	group = "/subscriptions/s/resourceGroups/g"
	thing = group + "/providers/A.B/things/t"
)

func TestWhatAFilterTakes(t *testing.T) {
	for reason, c := range map[string]struct {
		tags, types []string
		id          string
		want        bool
	}{
		"a key in any letter case":        {tags: []string{"ENV"}, id: thing, want: true},
		"a value in its own":              {tags: []string{"env=Prod"}, id: thing},
		"a value with an equals sign":     {tags: []string{"sum=a=b"}, id: thing, want: true},
		"an empty value":                  {tags: []string{"empty="}, id: thing, want: true},
		"which is not any value":          {tags: []string{"env="}, id: thing},
		"all of the tags":                 {tags: []string{"env", "team"}, id: thing},
		"any of the types":                {types: []string{"A.B/others", "a.b/THINGS/"}, id: thing, want: true},
		"a type and a tag":                {types: []string{"A.B/things"}, tags: []string{"team"}, id: thing},
		"a child is not of its parent's":  {types: []string{"A.B/things"}, id: thing + "/parts/p"},
		"but of its own":                  {types: []string{"A.B/things/parts"}, id: thing + "/parts/providers", want: true},
		"an extension is of its own type": {types: []string{"C.D/locks"}, id: thing + "/providers/C.D/locks/l", want: true},
		"a group":                         {types: []string{"Microsoft.Resources/resourceGroups"}, id: group, want: true},
	} {
		f, err := ParseFilter(c.tags, c.types)
		if got := f.takes(c.id, kindtest.JSON(`{"env": "prod", "sum": "a=b", "empty": ""}`)); err != nil || got != c.want {
			t.Errorf("%s: got %t and %v", reason, got, err)
		}
	}
}

func TestAzureIsAskedOnlyForOutermostTypes(t *testing.T) {
	f, _ := ParseFilter([]string{"env='"}, []string{"A.B/things/parts", "a.b/things", "C.D/others", "Microsoft.Resources/resourceGroups"})
	if got, want := fmt.Sprintf("%q", f.queries()), `["resourceType eq 'a.b/things'" "resourceType eq 'c.d/others'"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMalformedFilters(t *testing.T) {
	for _, text := range []string{"", " ", "=prod"} {
		if _, err := ParseFilter([]string{text}, nil); !strings.Contains(fmt.Sprint(err), "no key") {
			t.Errorf("the tag %q: got %v", text, err)
		}
	}
	for _, text := range []string{"", "Account", "Microsoft.Storage", "storage/accounts", "A.B/c,A.B/d", "A.B/c' or name ne '", "A.B//c"} {
		if _, err := ParseFilter(nil, []string{text}); !strings.Contains(fmt.Sprint(err), "cannot use --type") {
			t.Errorf("the type %q: got %v", text, err)
		}
	}
}
