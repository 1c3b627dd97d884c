package importer

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

func TestWhatIsLeftToItsManager(t *testing.T) {
	for reason, c := range map[string]struct {
		managed, named, id string
		want               bool
	}{
		"a managed resource, in any letter case":  {managed: strings.ToUpper(thing), id: thing, want: true},
		"what lies in one":                        {managed: group, id: thing + "/parts/p", want: true},
		"not what only starts like one":           {managed: thing, id: thing + "2"},
		"nor one that is named":                   {managed: group, named: thing, id: thing},
		"nor its children":                        {managed: thing, named: thing, id: thing + "/parts/p"},
		"unless they have a manager of their own": {managed: thing + "/parts/p", named: thing, id: thing + "/parts/p", want: true},
		"the contents of a named group":           {managed: group, named: group, id: thing, want: true},
	} {
		s := &search{named: map[string]bool{}}
		if c.named != "" {
			s.named[strings.ToLower(c.named)] = true
		}
		s.managers.noteListed(item{ID: c.managed, ManagedBy: "/a/boss"})
		if got := s.leftToManager(c.id); strings.Contains(got, "/a/boss") != c.want {
			t.Errorf("%s: got %q", reason, got)
		}
	}
}

func TestWhichDisksAreTheirMachines(t *testing.T) {
	const disk = group + "/providers/Microsoft.Compute/disks/d"
	for observed, want := range map[string]bool{
		`{"create_option": "Empty"}`: false, `{"create_option": "FromImage"}`: true, `{"create_option": "Copy", "os_type": "Linux"}`: true,
	} {
		var m managers
		m.noteListed(item{ID: disk, ManagedBy: "/a/machine"})
		m.noteRead(disk, &resource{observed: kindtest.JSON(observed), managedBy: "/a/machine"})
		if reason, _ := m.find(disk); (reason != "") != want {
			t.Errorf("%s: got %q", observed, reason)
		}
	}
}
