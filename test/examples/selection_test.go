package examples

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/generator/lives"
)

const repository = "../.."

// unfinished returns the cause of each example that completes no life.
func unfinished(t *testing.T) map[string]string {
	t.Helper()
	text, err := os.ReadFile("unfinished.txt")
	must(t, err)
	names := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if name, cause, _ := strings.Cut(strings.TrimSpace(line), " "); name != "#" {
			names[name] = cause
		}
	}
	return names
}

func fingerprints(t *testing.T) map[string]string {
	t.Helper()
	all, err := lives.Fingerprints(os.DirFS(repository), catalog.Entries())
	must(t, err)
	return all
}

// recorded returns the record in a file, which is empty if there is none.
func recorded(t *testing.T, file string) lives.Record {
	t.Helper()
	text, err := os.ReadFile(file)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	record, err := lives.Parse(text)
	must(t, err)
	return record
}

// selected returns the examples that the variables of `make test-generated` or `make test-touched` ask for.
func selected(t *testing.T, fingerprints map[string]string) (names []string) {
	t.Helper()
	all := slices.Sorted(maps.Keys(fingerprints))
	for pattern := range strings.FieldsSeq(os.Getenv("GENERATED")) {
		before := len(names)
		for _, name := range all {
			if matches, _ := path.Match(pattern, name); matches {
				names = append(names, name)
			}
		}
		if len(names) == before {
			t.Fatalf("no example matches %q", pattern)
		}
	}
	if base := os.Getenv("BASE_RECORD"); base != "" {
		seed, touched, known := os.Getenv("SAMPLE_SEED"), recorded(t, base).Touched(fingerprints), unfinished(t)
		drawn := lives.Draw(touched, number(t, "MOST", len(touched)), seed)
		others := slices.DeleteFunc(all, func(name string) bool { return slices.Contains(touched, name) || known[name] != "" })
		sample := lives.Draw(others, number(t, "SAMPLE", 0), seed)
		t.Logf("Running %d of %d touched examples, and a sample with the seed %s: %s", len(drawn), len(touched), seed, sample)
		names = slices.Concat(names, drawn, sample)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func number(t *testing.T, variable string, unset int) int {
	t.Helper()
	if os.Getenv(variable) == "" {
		return unset
	}
	n, err := strconv.ParseUint(os.Getenv(variable), 10, 31)
	if err != nil {
		t.Fatalf("%s is %q, but must be a number", variable, os.Getenv(variable))
	}
	return int(n)
}

func TestNearlyEveryKindHasLived(t *testing.T) {
	const leastPercent = 95
	all, record, known, complete := fingerprints(t), recorded(t, filepath.Join(repository, lives.File)), unfinished(t), 0
	if touched := record.Touched(all); len(touched) > 0 {
		t.Errorf("no run is recorded of %d examples as they are now, such as %s; run `make test-touched coverage`", len(touched), touched[0])
	}
	for name := range all {
		if record[name].Complete() {
			complete++
		} else if record[name].Fingerprint == all[name] && known[name] == "" {
			t.Errorf("%s completes no life, and unfinished.txt does not say why", name)
		}
	}
	for name := range known {
		if all[name] == "" || record[name].Complete() {
			t.Errorf("%s is no example, or completes its lives; remove it from unfinished.txt", name)
		}
	}
	if 100*complete < leastPercent*len(all) {
		t.Errorf("%d of %d examples have completed their lives, want at least %d%%", complete, len(all), leastPercent)
	}
}
