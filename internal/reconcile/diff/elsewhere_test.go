package diff_test

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

func TestElsewhereTakesManifestPaths(t *testing.T) {
	const spec, azure = `"tags": {"a.b": "mine"}, "rule": [{"action": "mine"}]`, `"tags": {"a.b": "theirs"}, "rule": [{"action": "theirs"}]`
	for _, text := range []string{"tags, rule", "spec.forProvider.tags[a.b]\nrule[*].action,", `tags["A.B"], rule.action`, " tags.a* , rule[].action"} {
		config := values.Format(scene{spec: spec, elsewhere: text}.intent(t).Merge(block(azure)).Config)
		if config != values.Format(block(azure)) {
			t.Errorf("%q gives %s", text, config)
		}
	}
}

func TestElsewhereNamesAWrongPath(t *testing.T) {
	for _, entry := range []string{"node_count", "endpoint", "note.x", "network.nope", "tags.", "rule[0].action"} {
		if _, err := diff.ParseElsewhere(sample, "tier, "+entry); err == nil || !strings.Contains(err.Error(), strconv.Quote(entry)) {
			t.Errorf("%s: got %v", entry, err)
		}
	}
}

func TestElsewhereSurvivesAnyText(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"tags", "rule", "network", "note", ".", "[", "]", "*", ",", `"`, " "}))
	rapid.Check(t, func(t *rapid.T) {
		if elsewhere, err := diff.ParseElsewhere(sample, strings.Join(pieces.Draw(t, "pieces"), "")); err != nil && elsewhere != nil {
			t.Fatalf("got both %v and %v", elsewhere, err)
		}
	})
}
