package estates

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/testkit/estate"
)

// The shares, in percent, of all resources that must have a kind, and of those that must pass.
const (
	leastWithKind = 85
	leastPassing  = 97
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEstates(t *testing.T) {
	dir := os.Getenv("ARM_ESTATES")
	if dir == "" {
		t.Skip("ARM_ESTATES names no folder of recordings")
	}
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("ESTATES_SEED"), "1"), 10, 64)
	must(t, err)
	size, err := strconv.Atoi(cmp.Or(os.Getenv("ESTATES_SAMPLE"), strconv.Itoa(kindsAtOnce)))
	must(t, err)
	recordings, err := estate.Load(dir)
	must(t, err)
	estates := estate.Estates(recordings)
	var results []*result
	trials := make([]*trial, len(estates))
	for i, e := range estates {
		trials[i] = newTrial(t, e)
		trials[i].run()
		results = append(results, trials[i].results...)
	}

	t.Run("rates", func(t *testing.T) { checkRates(t, results) })
	t.Run("lists", func(t *testing.T) { checkLists(t, recordings, results) })
	t.Run("subscriptions", func(t *testing.T) {
		for _, tr := range trials {
			whole := *tr
			whole.t = t
			whole.importSubscription()
		}
	})
	t.Run("reader", func(t *testing.T) {
		tr := *trials[0]
		tr.t = t
		unchanged, unknown := tr.planAsReader()
		if t.Logf("A Reader finds %d resources unchanged, and %d unknown.", unchanged, unknown); unchanged < 4*unknown || unchanged == 0 {
			t.Error("a Reader must be able to tell for four in five")
		}
	})
	t.Run("providers", func(t *testing.T) {
		// The first estate has every recording that collides with no earlier one.
		tr := *trials[0]
		tr.t = t
		for batch := range slices.Chunk(sample(passing(tr.results), size, seed), kindsAtOnce) {
			objects, _ := tr.importAll(batch)
			t.Logf("Managing %d resources, each of another kind, drawn with seed %d.", len(objects), seed)
			manage(t, estates[0], objects)
		}
	})
}

func checkRates(t *testing.T, results []*result) {
	t.Helper()
	withKind := slices.DeleteFunc(slices.Clone(results), func(r *result) bool { return r.outcome == hasNoKind })
	passed := passing(results)
	whole := slices.DeleteFunc(slices.Clone(passed), func(r *result) bool { return r.defaulted })
	for _, r := range withKind {
		if r.outcome != passes {
			t.Logf("%s %s %s: %s", r.outcome, r.Type(), r.Recording, r.said)
		}
	}
	percent := func(part, all []*result) float64 { return 100 * float64(len(part)) / float64(max(len(all), 1)) }
	t.Logf("%d of %d resources have a kind (%.1f%%), and %d of those pass (%.1f%%): %d on recorded replies alone, and %d with defaults for what the recording lacks.",
		len(withKind), len(results), percent(withKind, results), len(passed), percent(passed, withKind), len(whole), len(passed)-len(whole))
	if percent(withKind, results) < leastWithKind || percent(passed, withKind) < leastPassing {
		t.Errorf("at least %d%% must have a kind, and %d%% of those must pass", leastWithKind, leastPassing)
	}
}

// checkLists leaves the recordings that the lists have never seen to checkRates.
func checkLists(t *testing.T, recordings []estate.Recording, results []*result) {
	t.Helper()
	if os.Getenv("ESTATES_UPDATE") != "" {
		must(t, os.WriteFile(seenFile, []byte(seenText(recordings)), 0o600))
		must(t, os.WriteFile(metFile, []byte(metText(results)), 0o600))
	}
	known, seen := readList(t, seenFile), sets.New[string]()
	for _, r := range recordings {
		if strings.Contains(known, "\n"+seenLine(r)) {
			seen.Insert(r.Name)
		}
	}
	t.Logf("The lists have seen %d of the %d recordings.", seen.Len(), len(recordings))
	listed, err := parseCauses(readList(t, causesFile))
	must(t, err)
	for _, text := range disagreements(listed, seen, results) {
		t.Error(text)
	}
	if diff := gocmp.Diff(readList(t, metFile), metText(results)); diff != "" && known == seenText(recordings) {
		t.Errorf("%s is out of date; run `make estates UPDATE=1`:\n%s", metFile, diff)
	}
}
