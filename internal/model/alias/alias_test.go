package alias_test

import (
	"fmt"
	"testing"

	"github.com/Masterminds/semver/v3"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/alias"
)

func TestTag(t *testing.T) {
	// An empty tag stands for an error.
	for version, want := range map[string]string{
		"v1.2.3": "v2.101002.3", "v0.0.0-dev": "v2.100000.0-dev", "v12.999.40-rc.1": "v2.112999.40-rc.1",
		"": "", "1.2.3": "", "v1.2": "", "v1.2.3+build": "", "v01.2.3": "", "v1.1000.0": "", "v100.0.0": "",
	} {
		if got, err := alias.Tag(version); got != want || (err != nil) != (want == "") {
			t.Errorf("Tag(%q) = %q, %v; want %q", version, got, err, want)
		}
	}
}

func TestOtherTagsHaveNoVersion(t *testing.T) {
	for _, tag := range []string{"", "v2", "v2.8.0", "v1.101002.3", "latest", "sha256:abc"} {
		if v := alias.Version(tag); v != nil {
			t.Errorf("Version(%q) = %s", tag, v)
		}
	}
}

func TestTagsSortAsTheirVersionsAndLeadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() (version, tag *semver.Version) {
			number := rapid.IntRange(0, 999)
			text := fmt.Sprintf("v%d.%d.%d%s", rapid.IntRange(0, 99).Draw(t, "major"), number.Draw(t, "minor"), number.Draw(t, "patch"), rapid.SampledFrom([]string{"", "-rc.1"}).Draw(t, "pre"))
			got, err := alias.Tag(text)
			if err != nil || !alias.Version(got).Equal(semver.MustParse(text)) {
				t.Fatalf("%s has the tag %q, which leads to %s: %v", text, got, alias.Version(got), err)
			}
			return semver.MustParse(text), semver.MustParse(got)
		}
		a, tagA := draw()
		b, tagB := draw()
		if a.Compare(b) != tagA.Compare(tagB) {
			t.Fatalf("%s and %s sort unlike %s and %s", a, b, tagA, tagB)
		}
	})
}
