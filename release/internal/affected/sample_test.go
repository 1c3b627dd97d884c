package affected

import (
	"fmt"
	"slices"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/family"
)

func TestWithSample(t *testing.T) {
	var members []family.Member
	for i := range 100 {
		members = append(members, family.Member{Name: fmt.Sprintf("m%02d", i)})
	}
	chosen, drawn := []string{"m50", "m00"}, map[string]bool{}
	for i := range 500 {
		seed := fmt.Sprint(i)
		got := WithSample(members, chosen, 3, seed)
		if len(got) != 5 || !slices.IsSorted(got) || got[0] != "m00" || !slices.Contains(got, "m50") || !slices.Equal(got, WithSample(members, chosen, 3, seed)) {
			t.Fatalf("the seed %s gave %q", seed, got)
		}
		for _, name := range got {
			drawn[name] = true
		}
	}
	if len(drawn) != len(members) {
		t.Errorf("500 seeds drew only %d members", len(drawn))
	}
	if got := WithSample(members, nil, 1000, ""); len(got) != len(members) {
		t.Errorf("a sample of more than there are gave %d", len(got))
	}
}
