package importer

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func TestWhatAzureMovesIsLeftOut(t *testing.T) {
	raised := declare.AzureRaises("version", declare.When("auto_scaling"), strings.Compare)
	for reason, c := range map[string]struct {
		declared              declare.Option
		field, observed, want string
	}{
		"a value that Azure raises":    {raised, "version", `{"version": "2", "auto_scaling": true}`, `null`},
		"only while it does":           {raised, "version", `{"version": "2"}`, `"2"`},
		"one that moves with no sign":  {declare.AzureMoves("note"), "note", `{"note": "n"}`, `null`},
		"unless it is required":        {declare.AzureMoves("location"), "location", `{"location": "l"}`, `"l"`},
		"or the CRD demands it":        {declare.All(raised, declare.RequiredToWrite("version")), "version", `{"version": "2", "auto_scaling": true}`, `"2"`},
		"or it names another resource": {declare.All(declare.AzureMoves("note"), declare.Ref("note", kindtest.Sample().Resource)), "note", `{"note": "n"}`, `"n"`},
		"a link among the tags":        {declare.All(), "tags", `{"tags": {"hidden-link:/a": "Resource", "hidden-title": "t"}}`, `{"hidden-title":"t"}`},
		"tags that are all links":      {declare.All(), "tags", `{"tags": {"hidden-link:/a": "Resource"}}`, `null`},
		"an added key":                 {declare.AzureAdds("az/", "labels"), "labels", `{"labels": {"az/a": "1", "b": "2"}}`, `{"b":"2"}`},
		"an added item":                {declare.AzureAdds("az/", "zones"), "zones", `{"zones": ["az/a", "b"]}`, `["b"]`},
		"an added block":               {declare.AzureAdds("az", "rule"), "rule", `{"rule": [{"name": "az"}, {"name": "azure"}]}`, `[{"name":"azure"}]`},
		"but not if it is alone":       {declare.AzureAdds("az", "rule"), "rule", `{"rule": [{"name": "az"}]}`, `[{"name":"az"}]`},
	} {
		fields := kindtest.Sample(c.declared).Fields
		if got := values.Format(essence(fields, withoutAdded(fields, kindtest.JSON(c.observed)))[c.field]); got != c.want {
			t.Errorf("%s: got %s, want %s", reason, got, c.want)
		}
	}
}
