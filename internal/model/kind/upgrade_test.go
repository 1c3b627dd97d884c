package kind_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

func sampleWithFormers() *kind.Kind {
	return kindtest.Sample(
		declare.Renamed("remark", "note"),
		declare.Renamed("allowed_ips", "network.ip_rules"),
		declare.Renamed("rule.rank", "rule.priority"),
		declare.Negated("manual_scaling", "auto_scaling"),
		declare.Ignored("docker", declare.Flag(), "it is gone"),
	)
}

func TestUpgradeMovesFormerFields(t *testing.T) {
	for reason, tc := range map[string]struct {
		spec, want, err string
		ignored         []string
	}{
		"to a new name":       {spec: `{"remark": "r"}`, want: `{"note": "r"}`},
		"into a block":        {spec: `{"allowed_ips": ["a"]}`, want: `{"network": {"ip_rules": ["a"]}}`},
		"in each item":        {spec: `{"rule": [{"rank": 1}, {}, {"rank": 3}]}`, want: `{"rule": [{"priority": 1}, {}, {"priority": 3}]}`},
		"false counts as set": {spec: `{"manual_scaling": false}`, want: `{"auto_scaling": true}`},
		"both may agree":      {spec: `{"remark": "r", "note": "r"}`, want: `{"note": "r"}`},
		"but not disagree": {
			spec: `{"remark": "r", "note": "n"}`, want: `{"note": "n"}`, err: "spec.forProvider.remark: it disagrees with its successor spec.forProvider.note",
		},
		"one without effect is reported": {spec: `{"docker": true}`, want: `{}`, ignored: []string{"spec.forProvider.docker has no effect: it is gone"}},
	} {
		t.Run(reason, func(t *testing.T) {
			spec := kindtest.JSON(tc.spec)
			got, err := sampleWithFormers().Upgrade(spec, declare.Offline())
			checkOutcome(t, got.Values, err, tc.want, tc.err)
			if diff := cmp.Diff(tc.ignored, got.Ignored) + cmp.Diff(kindtest.JSON(tc.spec), spec); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestStatusShowsFormerFields(t *testing.T) {
	got := sampleWithFormers().WithFormers(kindtest.JSON(`{"note": "n", "auto_scaling": true, "rule": [{"priority": 1}]}`), declare.Setting{})
	checkOutcome(t, got, nil, `{"note": "n", "remark": "n", "auto_scaling": true, "manual_scaling": false, "rule": [{"priority": 1, "rank": 1}]}`, "")
}
