package declare

import (
	"testing"
)

func TestAChildsIDTellsItsParents(t *testing.T) {
	const guid = "0000000A-0000-4000-8000-000000000000"
	for _, c := range []struct{ under, child, want string }{
		{"virtualNetworks", "/subscriptions/s/virtualNetworks/N/subnets/a", "/subscriptions/s/virtualnetworks/n"},
		{"applications", "/applications/A/appRoles/b", "/applications/a"},
		{"groups", guid + "/member/b", "/groups/0000000a-0000-4000-8000-000000000000"},
		{"directory/administrativeUnits", "/directory/administrativeUnits/U/members/b", "/directory/administrativeunits/u"},
		{"groups", "/applications/a/owners/b", ""},
	} {
		if got := (Pair{Under: c.under}).ParentID(c.child); got != c.want {
			t.Errorf("%s under %s: got %q, want %q", c.child, c.under, got, c.want)
		}
	}
}
