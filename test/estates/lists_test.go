package estates

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/testkit/estate"
)

const (
	causesFile = "causes.txt"
	seenFile   = "seen.txt"
	metFile    = "met.txt"

	seenHeading = "# The recordings that causes.txt and met.txt are about, each with a digest. `make estates UPDATE=1` writes this.\n"
	metHeading  = "# The kinds that have met replies of real Azure: azurerm's name, the recorded resources that pass, and all that were imported as it.\n" +
		"# `make estates UPDATE=1` writes this.\n"
)

// An exception is the resources of one type, in one recording, that stop at one step.
type exception struct {
	outcome              outcome
	armType, inRecording string
}

func (e exception) String() string {
	return fmt.Sprintf("%s %s %s", e.outcome, e.armType, e.inRecording)
}

// parseCauses reads paragraphs of a cause, followed by indented lines of an outcome, a type and recordings.
func parseCauses(text string) (sets.Set[exception], error) {
	listed, explained := sets.New[exception](), false
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 0:
			explained = false
		case line[0] == '#':
		case line[0] != ' ':
			explained = true
		case !explained || len(words) < 3:
			return nil, fmt.Errorf("%s: %q needs an outcome, a type and a recording, under a cause", causesFile, strings.TrimSpace(line))
		default:
			for _, recording := range words[2:] {
				listed.Insert(exception{outcome(words[0]), words[1], recording})
			}
		}
	}
	return listed, nil
}

// disagreements compares the list with the results of the recordings that it has seen.
func disagreements(listed sets.Set[exception], seen sets.Set[string], results []*result) (all []string) {
	found := sets.New[exception]()
	for _, r := range results {
		e := exception{r.outcome, r.Type(), r.Recording}
		if found.Insert(e); r.outcome != passes && seen.Has(r.Recording) && !listed.Has(e) {
			all = append(all, fmt.Sprintf("%s gives no cause for %q: %s", causesFile, e, r.said))
		}
	}
	for e := range listed.Difference(found) {
		if seen.Has(e.inRecording) {
			all = append(all, fmt.Sprintf("%q is no longer so; remove it from %s", e, causesFile))
		}
	}
	slices.Sort(all)
	return all
}

func seenLine(r estate.Recording) string { return r.Name + " " + r.Digest + "\n" }

func seenText(recordings []estate.Recording) string {
	var text strings.Builder
	text.WriteString(seenHeading)
	for _, r := range recordings {
		text.WriteString(seenLine(r))
	}
	return text.String()
}

func metText(results []*result) string {
	passed, imported := map[string]int{}, map[string]int{}
	for _, r := range results {
		if imported[r.kind.Resource]++; r.outcome == passes {
			passed[r.kind.Resource]++
		}
	}
	delete(imported, "")
	var text strings.Builder
	text.WriteString(metHeading)
	for _, name := range slices.Sorted(maps.Keys(imported)) {
		fmt.Fprintf(&text, "%s %d %d\n", name, passed[name], imported[name])
	}
	return text.String()
}

func readList(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	must(t, err)
	return string(text)
}

func TestTheListMustAgreeOnWhatItHasSeen(t *testing.T) {
	listed, err := parseCauses("# A comment.\nA cause.\n  plan a.b/things known mended absent\n")
	must(t, err)
	of := func(recording string, o outcome) *result {
		return &result{Resource: &estate.Resource{ID: "/providers/A.B/things/t", Recording: recording}, outcome: o}
	}
	got := disagreements(listed, sets.New("known", "mended", "broken"), []*result{of("known", failsPlan), of("mended", passes), of("broken", failsCheck), of("new", failsCheck)})
	if len(got) != 2 || !strings.Contains(got[0], "mended") || !strings.Contains(got[1], "broken") {
		t.Errorf("got %q, want one about the mended recording and one about the broken one", got)
	}
	if _, err := parseCauses("A cause.\n\n  plan a.b/things known\n"); err == nil {
		t.Error("an entry with no cause was accepted")
	}
}
