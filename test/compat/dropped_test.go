package compat

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/config/dropped"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

func TestDroppedKindsAreThoseThatAzurermLacks(t *testing.T) {
	t.Parallel()
	var want, got []string
	for _, row := range table(t, "kinds.tsv", 7) {
		if row[6] != "yes" {
			want = append(want, row[1]+" "+row[2]+" "+row[0])
		}
	}
	for _, k := range dropped.Kinds() {
		got = append(got, groupOf(kind.Entry{Member: k.Member})+" "+k.Name+" "+k.Resource)
	}
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("config/dropped (-want +got):\n%s", diff)
	}
}
