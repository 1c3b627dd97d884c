// Package namereference tells Kustomize which fields name other objects, so that
// they follow a prefix, a suffix or a generator's hash.
package namereference

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// A pattern selects objects. An empty part matches all.
type pattern = schema.GroupVersionKind

var (
	secret         = pattern{Version: "v1", Kind: "Secret"}
	serviceAccount = pattern{Version: "v1", Kind: "ServiceAccount"}
)

// A table has, for each target, the fields that may name it, as Kustomize writes them.
type table map[pattern]sets.Set[string]

// add notes a field. If its path ends at a map, Kustomize also matches and sets the namespace there.
func (t table) add(target, referrer pattern, path string) {
	if t[target] == nil {
		t[target] = sets.New[string]()
	}
	t[target].Insert("{" + strings.Join(append(parts(referrer), "path: "+path), ", ") + "}")
}

// For returns the Kustomize configuration for a member's kinds, in both scopes.
// It holds for every version, since Kustomize's paths pass through lists.
func For(member string, kinds []*kind.Kind) []byte {
	t := table{}
	for _, namespaced := range []bool{false, true} {
		for _, k := range kinds {
			referrer := k.GVK(namespaced).GroupKind().WithVersion("")
			t.addFields(referrer, k.Fields, "spec/forProvider", namespaced)
			t.addFields(referrer, k.Fields, initProvider, namespaced)
			t.addConfigRef(referrer.Group, namespaced)
		}
	}
	if domain, has := map[string]string{family.Root: family.Domain, family.Entra: family.EntraDomain}[member]; has {
		for _, config := range configuration.Kinds(domain) {
			referrer := config.GVK().GroupKind().WithVersion("")
			t.add(secret, referrer, "spec/credentials/secretRef")
			t.add(serviceAccount, referrer, "spec/credentials/serviceAccountRef")
		}
	}
	return t.render()
}

const initProvider = "spec/initProvider"

func (t table) addFields(referrer pattern, fields kind.Fields, at string, namespaced bool) {
	for _, f := range fields {
		if !f.InSpec() || (f.NoInit && strings.HasPrefix(at, initProvider)) {
			continue
		}
		switch path := at + "/" + f.SpecName(); {
		case f.FromSecret() && namespaced:
			t.add(secret, referrer, path+"/name")
		case f.FromSecret():
			t.add(secret, referrer, path)
		case f.IsBlock():
			t.addFields(referrer, f.Fields, path, namespaced)
		}
		if f.Ref != nil {
			name, _ := f.RefNames()
			for _, target := range targets(referrer.Kind, f, namespaced) {
				t.add(target, referrer, at+"/"+name+"/name")
			}
		}
	}
}

// anyResource matches the fields that take many kinds, although they have a usual one.
var anyResource = regexp.MustCompile(`^((assignable_)?scopes?|private_link_target_id|policy_definition_id|(member|principal)_object_id|members|owners|` +
	`((authorized|destination|linked|private_connection|private_link|scoped?|service|source|target)_)?resource_ids?)$`)

// targets returns what a field's reference may lead to. Kustomize cannot read the
// kind that one gives. So one that takes many kinds follows any object of the
// family's API versions, which leaves out a Secret of the same name, with its hash.
func targets(referrer string, f *kind.Field, namespaced bool) []pattern {
	if f.Ref.Open() || f.Ref.Reads == declare.ReadPrincipal || anyResource.MatchString(f.Name) {
		if namespaced {
			return []pattern{{Version: kind.V1Beta1}}
		}
		return []pattern{{Version: kind.V1Beta1}, {Version: kind.V1Beta2}}
	}
	usual := pattern{Group: kind.GroupOf(f.Ref.Member, f.Ref.Group, namespaced), Kind: f.Ref.Kind}
	if sort, linux := strings.CutPrefix(usual.Kind, "Linux"); linux && !strings.HasPrefix(referrer, "Linux") {
		return []pattern{usual, {Group: usual.Group, Kind: "Windows" + sort}}
	}
	return []pattern{usual}
}

func (t table) addConfigRef(group string, namespaced bool) {
	_, domain, _ := family.Split(group)
	for _, config := range configuration.Kinds(domain) {
		if config.Namespaced != namespaced {
			continue
		}
		for _, candidate := range config.Candidates() {
			t.add(candidate.GVK().GroupKind().WithVersion(""), pattern{Group: group}, "spec/providerConfigRef/name")
		}
	}
}

func (t table) render() []byte {
	text := []byte("nameReference:\n")
	byName := func(a, b pattern) int { return cmp.Compare(a.String(), b.String()) }
	for _, target := range slices.SortedFunc(maps.Keys(t), byName) {
		text = fmt.Appendf(text, "- %s\n  fieldSpecs:\n  - %s\n", strings.Join(parts(target), "\n  "), strings.Join(sets.List(t[target]), "\n  - "))
	}
	return text
}

func parts(p pattern) []string {
	all := []string{"group: " + p.Group, "version: " + p.Version, "kind: " + p.Kind}
	return slices.DeleteFunc(all, func(part string) bool { return strings.HasSuffix(part, " ") })
}
