package schema

import "testing"

// An import tries each ID on every kind, so a template that fits any path would claim what is not its own.
func TestNoKindClaimsAnIDOfAnUnknownType(t *testing.T) {
	const in = "/subscriptions/00000000-0000-0000-0000-000000000001"
	const stranger = "/providers/No.Such/things/t"
	for _, k := range shipped(t) {
		for _, id := range []string{in, in + "/things/t", stranger, in + stranger, in + "/resourceGroups/g" + stranger, in + "/resourceGroups/g" + stranger + "/parts/p"} {
			if m, ok := k.Match(id); ok && !m.Aspect {
				t.Errorf("%s takes %s for its own", k.Resource, id)
			}
		}
	}
}
