package importer

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

func TestNamesAreValidAndUniqueAcrossGroups(t *testing.T) {
	k, name := kindtest.Sample(), rapid.StringMatching(`[abAé_-]{1,3}|a{62}[ab]{2}`)
	rapid.Check(t, func(t *rapid.T) {
		var resources []*resource
		for range rapid.IntRange(1, 20).Draw(t, "count") {
			m, _ := k.Match("/subscriptions/s/resourceGroups/" + name.Draw(t, "group") + "/providers/A.B/things/" + name.Draw(t, "name"))
			resources = append(resources, &resource{Match: m, kind: k})
		}
		resources = distinct(resources)
		assignNames(resources)
		taken := map[string]bool{}
		for _, r := range resources {
			if faults := validation.IsDNS1123Subdomain(r.name); taken[r.name] || faults != nil {
				t.Fatalf("%s is named %q, which is taken or invalid: %v", r.ID, r.name, faults)
			}
			taken[r.name] = true
		}
	})
}

func TestKindsOfOneNameShareNoSecret(t *testing.T) {
	mine, theirs := &resource{kind: kindtest.Sample(), name: "db"}, &resource{kind: kindtest.Sample(), name: "db"}
	theirs.kind.Member = "others"
	w := &writer{resources: []*resource{mine, theirs}}
	if a, b := w.secretName(mine), w.secretName(theirs); a != "things-thing-db" || b != "others-thing-db" {
		t.Errorf("got %s and %s", a, b)
	}
}
