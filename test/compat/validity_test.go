package compat

import (
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// A referenceField is a row of one of the reference's API tables.
type referenceField struct {
	typ      string
	required bool
}

// refusedByTheReference returns a field for which the reference's own API refuses an
// example, and that a refusal of ours names too, or "". invalid-examples.txt covers
// only some of the examples' folders.
func refusedByTheReference(t *testing.T, o manifest.Object, refusal error) string {
	t.Helper()
	entry, namespaced, _ := catalog.Find(o.GroupVersionKind().GroupKind())
	versions := readCRD(t, entry, namespaced).Spec.Versions
	if o.GroupVersionKind().Version != versions[len(versions)-1].Name {
		return "" // The tables describe only the newest version.
	}
	fields := map[string]referenceField{}
	for _, row := range apiTable(t, groupOf(entry)) {
		if row[0] == entry.Name {
			fields["spec."+row[1]] = referenceField{row[2], slices.Contains(strings.Split(row[4], ","), "required-to-write")}
		}
	}
	for _, path := range faultyFields(fields, managed.Object{Unstructured: o.DeepCopy()}) {
		if len(fields) > 0 && namesField(refusal.Error(), path) {
			return path
		}
	}
	return ""
}

func namesField(message, path string) bool {
	return slices.ContainsFunc([]string{`"`, "[", " "}, func(end string) bool { return strings.Contains(message, path+end) })
}

// faultyFields lists the top-level fields that are unknown, a list in place of an
// object, or required and missing, and their members that are text in place of a number.
func faultyFields(fields map[string]referenceField, o managed.Object) (paths []string) {
	for name, v := range o.ForProvider() {
		path := values.Join(kind.ForProvider, name)
		f, known := fields[path]
		if _, isList := v.([]any); !known || (isList && f.typ == "object") {
			paths = append(paths, path)
		}
		members, _ := v.(values.Block)
		for member, v := range members {
			if _, isText := v.(string); isText && fields[values.Join(path, member)].typ == "number" {
				paths = append(paths, values.Join(path, member))
			}
		}
	}
	for path, f := range fields {
		name := strings.TrimPrefix(path, kind.ForProvider+".")
		if f.required && managed.Writes(o.Policy(true)) && o.ForProvider()[name] == nil && o.InitProvider()[name] == nil {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestWhatTheReferenceRefuses(t *testing.T) {
	fields := map[string]referenceField{
		"spec.forProvider.name": {"string", true}, "spec.forProvider.policy": {"object", false}, "spec.forProvider.rules": {"[]object", false},
		"spec.forProvider.policy.days": {"number", false},
	}
	for spec, want := range map[string]string{
		`{forProvider: {name: a, policy: {}, rules: [{}]}}`: "",
		`{forProvider: {name: a, policy: {days: "1"}}}`:     "spec.forProvider.policy.days",
		`{initProvider: {name: a}}`:                         "",
		`{managementPolicies: [Observe]}`:                   "",
		`{forProvider: {name: null}}`:                       "spec.forProvider.name",
		`{forProvider: {name: a, policy: [{}]}}`:            "spec.forProvider.policy",
		`{forProvider: {name: a, nameSelector: {}}}`:        "spec.forProvider.nameSelector",
	} {
		objects, err := manifest.Parse("test.yaml", strings.NewReader(`{apiVersion: example.org/v1, kind: Thing, metadata: {name: a}, spec: `+spec+`}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(faultyFields(fields, managed.Object{Unstructured: objects[0].DeepCopy()}), " "); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
