package publish

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
)

var thing = kindtest.Schema{}.Sample(declare.Connection(declare.Key{Name: "url", Value: func(values.Block) (string, bool) { return "", false }}))

func of(namespaced bool, spec string) Publication {
	o := managed.Object{Unstructured: &unstructured.Unstructured{Object: values.Block{"spec": kindtest.JSON("{" + spec + "}")}}}
	o.SetGroupVersionKind(thing.GVK(namespaced))
	if namespaced {
		o.SetNamespace("team")
	}
	return Of(thing, o)
}

func toConfigMap(keys string) Publication {
	return of(true, `"publish": {"configMap": {"name": "app", "keys": {`+keys+`}}}`)
}

func toSecret(keys string) Publication {
	return of(true, `"writeConnectionSecretToRef": {"name": "s"}, "publish": {"secretKeys": {`+keys+`}}`)
}

func TestPaths(t *testing.T) {
	status := kindtest.JSON(`{"id": "/x", "note": "", "nodeCount": 3, "ratio": 0.5, "autoScaling": false, "ports": [80, 443],
		"tags": {"cost.centre": "a&b", "007": "bond"}, "network": {"defaultAction": "Deny"}, "rule": [{"name": "r"}]}`)
	for path, want := range map[string]string{
		"id":                       "is /x",
		"note":                     "is ",
		"nodeCount":                "is 3",
		"ratio":                    "is 0.5",
		"autoScaling":              "is false",
		"ports":                    "is [80,443]",
		"ports[1]":                 "is 443",
		"tags":                     `is {"007":"bond","cost.centre":"a&b"}`,
		"tags[cost.centre]":        "is a&b",
		"tags['007']":              "is bond",
		"network":                  `is {"defaultAction":"Deny"}`,
		"network.defaultAction":    "is Deny",
		"network[0].defaultAction": "is Deny",
		"rule":                     `is [{"name":"r"}]`,
		"rule[0].name":             "is r",

		"endpoint":       "absent",
		"ports[2]":       "absent",
		"tags.owner":     "absent",
		"rule[1].name":   "absent",
		"retention.days": "absent",

		"endpont":          `status.atProvider has no field "endpont"`,
		"node_count":       "did you mean nodeCount?",
		"rule[0].nam":      `status.atProvider.rule[0] has no field "nam"`,
		"rule.name":        "status.atProvider.rule is a list, so name one item",
		"rule[*].name":     "is a list, so name one item",
		"ports.first":      "is a list, so name one item",
		"network[1]":       "status.atProvider.network is not a list",
		"tags.cost.centre": "as in tags[cost.centre]",
		"tags[007]":        "put a key of digits in quotes",
		"id.more":          "has no such part",
		"tags[":            "is no valid path",
		"":                 "is no valid path",
		"name":             "it is the external name",
		"primaryKey":       "goes only to a Secret. In spec.publish.secretKeys, name its connection key, attribute.primary_key",
		"network.token":    "attribute.network.0.token",
		"settings.a":       "attribute.settings.<key>",
	} {
		p := toConfigMap(fmt.Sprintf(`"KEY": %q`, "status.atProvider."+path))
		picked, absent := p.ToConfigMap.Pick(status, nil, nil)
		switch value, found := picked["KEY"]; {
		case len(p.Faults)+len(absent)+len(picked) != 1:
			t.Errorf("%s has the faults %v, lacks %v and gives %v", path, p.Faults, absent, picked)
		case found && want != "is "+value, absent != nil && want != "absent", p.Faults != nil && !strings.Contains(p.Faults[0].Error(), want):
			t.Errorf("%s has the faults %v, lacks %v and gives %v; want %s", path, p.Faults, absent, picked, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	const id = `"status.atProvider.id"`
	for reason, tc := range map[string]struct {
		Publication
		want string
	}{
		"a key with a blank":         {toConfigMap(`"MY KEY": ` + id), `spec.publish.configMap.keys.MY KEY: "MY KEY" is no valid key`},
		"a path outside the status":  {toConfigMap(`"A": "spec.forProvider.location"`), "is not a path that starts with status.atProvider"},
		"a secret in a ConfigMap":    {toConfigMap(`"A": "attribute.primary_key"`), "sensitive values go only to a Secret"},
		"a declared key there":       {toConfigMap(`"A": "url"`), "Move the entry to spec.publish.secretKeys"},
		"its name is free there":     {toConfigMap(`"url": ` + id), ""},
		"but not in the Secret":      {toSecret(`"url": ` + id), "spec.publish.secretKeys.url: that key is kept"},
		"nor is any attribute's":     {toSecret(`"attribute.later": ` + id), "spec.publish.secretKeys[attribute.later]: that key is kept"},
		"connection keys":            {toSecret(`"A": "url", "B": "attribute.primary_key", "C": "attribute.network.0.token", "D": "attribute.settings.a.b"`), ""},
		"one that is not sensitive":  {toSecret(`"A": "attribute.endpoint"`), "nor one of the connection keys"},
		"one without its index":      {toSecret(`"A": "attribute.network.token"`), "nor one of the connection keys"},
		"a whole sensitive map":      {toSecret(`"A": "attribute.settings"`), "nor one of the connection keys"},
		"another chosen key":         {toSecret(`"A": "B", "B": "url"`), "nor one of the connection keys"},
		"no connection Secret":       {of(true, `"publish": {"secretKeys": {"A": "url"}}`), "set spec.writeConnectionSecretToRef"},
		"a name that none can have":  {of(true, `"publish": {"configMap": {"name": "My/App"}}`), `spec.publish.configMap.name: "My/App" is no valid name`},
		"a cluster-scoped object's":  {of(false, `"publish": {"configMap": {"name": "app", "namespace": ""}}`), "spec.publish.configMap.namespace: "},
		"an object that has no wish": {of(true, ``), ""},
	} {
		if got := fmt.Sprint(tc.Faults); len(tc.Faults) != min(len(tc.want), 1) || !strings.Contains(got, tc.want) {
			t.Errorf("%s: got %s, want %q", reason, got, tc.want)
		}
	}
}

func TestOnlyAClusterScopedObjectNamesTheNamespace(t *testing.T) {
	for namespaced, want := range map[bool]string{true: "team/app", false: "other/app"} {
		if got := of(namespaced, `"publish": {"configMap": {"name": "app", "namespace": "other"}}`).ConfigMap.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestChosenKeysOfASecret(t *testing.T) {
	const once = `"attribute.primary_key": "once"`
	for reason, tc := range map[string]struct{ keys, held, chosen, want string }{
		"a detail is copied from the Secret": {`"A": "attribute.primary_key"`, once, "", "map[A:once attribute.primary_key:once] [A] 0 absent 0 taken"},
		"a renamed key goes, and it stays":   {`"B": "attribute.primary_key"`, once + `, "A": "once"`, "A", "map[B:once attribute.primary_key:once] [B] 0 absent 0 taken"},
		"even if it is listed as chosen":     {``, once, "attribute.primary_key", "map[attribute.primary_key:once] [] 0 absent 0 taken"},
		"an edit is undone":                  {`"A": "status.atProvider.id"`, `"A": "edited"`, "A", "map[A:/x] [A] 0 absent 0 taken"},
		"a value that has gone goes":         {`"A": "status.atProvider.note"`, `"A": "old"`, "A", "map[] [] 1 absent 0 taken"},
		"an empty detail is not known":       {`"A": "attribute.password"`, `"attribute.password": ""`, "", "map[attribute.password:] [] 1 absent 0 taken"},
		"a slip in the path takes nothing":   {`"A": "status.atProvider.di"`, `"A": "/x"`, "A", "map[A:/x] [A] 0 absent 0 taken"},
		"another's key is left":              {`"A": "status.atProvider.id"`, `"A": "theirs"`, "", "map[A:theirs] [] 0 absent 1 taken"},
	} {
		held := Secret{Data: map[string][]byte{}, Chosen: strings.Fields(tc.chosen)}
		for key, value := range kindtest.JSON("{" + tc.held + "}") {
			held.Data[key] = []byte(value.(string))
		}
		next, absent, taken := toSecret(tc.keys).Into(held, values.Block{"id": "/x"})
		if got := fmt.Sprintf("%s %s %d absent %d taken", next.Data, next.Chosen, len(absent), len(taken)); got != tc.want {
			t.Errorf("%s: got %s, want %s", reason, got, tc.want)
		}
	}
}

// eachPath visits every part of a status.
func eachPath(v any, at fieldpath.Segments, visit func(path string, v any)) {
	visit(at.String(), v)
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			eachPath(item, append(at, fieldpath.Segment{Type: fieldpath.SegmentIndex, Index: uint(i)}), visit)
		}
	case map[string]any:
		for key, item := range v {
			eachPath(item, append(at, fieldpath.Field(key)), visit)
		}
	}
}

func TestEveryValueCanBePublishedAndNoSecretToAConfigMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		resource := kindtest.Values(thing.Fields, func(*kind.Field) bool { return true }).Draw(t, "resource")
		status := thing.ToStatus(resource)
		for name, top := range status {
			eachPath(top, fieldpath.Segments{fieldpath.Field("status"), fieldpath.Field("atProvider"), fieldpath.Field(name)}, func(path string, v any) {
				want, isText := v.(string)
				if !isText {
					want = values.Format(v)
				}
				p := toConfigMap(`"A": ` + values.Format(strings.ReplaceAll(path, ".0042", "['0042']")))
				if picked, _ := p.ToConfigMap.Pick(status, nil, nil); p.Faults != nil || picked["A"] != want || strings.Contains(want, kindtest.Secret) {
					t.Fatalf("%s has the faults %v and gives %q, want %q", path, p.Faults, picked, want)
				}
			})
		}
		thing.Fields.EachSensitive(resource, attribute, func(key string, _ any) {
			if entry := `"A": ` + values.Format(key); toSecret(entry).Faults != nil || toConfigMap(entry).Faults == nil {
				t.Fatalf("%s has the faults %v in a Secret, and %v in a ConfigMap", key, toSecret(entry).Faults, toConfigMap(entry).Faults)
			}
		})
	})
}
