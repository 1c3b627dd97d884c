package check

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

var (
	secretKind = schema.GroupKind{Kind: "Secret"}
	// contentHash ends the name of a Secret that Kustomize has generated.
	contentHash = regexp.MustCompile(`-[24-9bcdfghkmt]{10}$`)
)

// A mention is a field that names another object, of one of some kinds.
type mention struct {
	path    string
	targets []kinds.Key
}

// noteRenamed adds a warning for each reference whose target is not in the input, but seems to be there under a new name.
func noteRenamed(objects []manifest.Object, results []result) {
	known := names{present: map[kinds.Key]bool{}, ofKind: map[schema.GroupKind][]kinds.Key{}, longer: map[kinds.Key][]kinds.Key{}}
	for i, o := range objects {
		key := kinds.KeyOf(o.Unstructured)
		known.present[key], known.ofKind[key.GroupKind()] = true, append(known.ofKind[key.GroupKind()], key)
		if r := results[i].resource; r != nil {
			if secret, writes := r.object.ConnectionSecret(); writes {
				known.present[kinds.NewKey(secretKind, secret.Namespace, secret.Name)] = true
			}
		}
	}
	for i, o := range objects {
		if !results[i].checked || !kinds.InFamily(o.GroupVersionKind().GroupKind()) {
			continue
		}
		for _, m := range mentionsIn(o, results[i].resource) {
			if old, renamed, found := known.renamed(kinds.KeyOf(o.Unstructured), m.targets); found {
				results[i].faults = append(results[i].faults, admission.Fault{Path: m.path, Warning: true, Message: fmt.Sprintf(
					"the input has no %s %q, but has %q. If Kustomize renamed it, add the nameReference configuration of docs/kustomize.md, which renames references too",
					renamed.Kind, old, renamed.Name)})
			}
		}
	}
}

// mentionsIn lists the objects, Secrets and configuration that an object names.
func mentionsIn(written manifest.Object, r *resource) (all []mention) {
	o := managed.Object{Unstructured: written.Unstructured}
	var findSecrets func(v any, path string)
	findSecrets = func(v any, path string) {
		items, _ := v.([]any)
		for i, item := range items {
			findSecrets(item, fmt.Sprintf("%s[%d]", path, i))
		}
		fields, _ := v.(values.Block)
		_, name := values.Split(path)
		if name, _, _ = strings.Cut(name, "["); fields != nil && (name == "secretRef" || strings.HasSuffix(name, "SecretRef")) {
			secret := o.Secret(values.String(fields, "namespace"), values.String(fields, "name"))
			if !kinds.IsNamespaced(o.GroupVersionKind().GroupKind()) {
				secret.Namespace = values.String(fields, "namespace")
			}
			all = append(all, mention{path, []kinds.Key{kinds.NewKey(secretKind, secret.Namespace, secret.Name)}})
		}
		for name := range maps.Keys(fields) {
			switch fields[name].(type) {
			case []any, values.Block:
				findSecrets(fields[name], path+"."+name)
			}
		}
	}
	findSecrets(o.Object["spec"], "spec")
	slices.SortFunc(all, func(a, b mention) int { return strings.Compare(a.path, b.path) })
	if r == nil {
		return all
	}
	for _, link := range r.links {
		if link.Err == nil && !link.Filled {
			all = append(all, mention{link.Path, link.Targets})
		}
	}
	if values.String(o.Object, "spec.providerConfigRef.name") != "" {
		config := mention{path: "spec.providerConfigRef"}
		for _, candidate := range r.object.Config().Candidates() {
			config.targets = append(config.targets, kinds.KeyOfConfig(candidate))
		}
		all = append(all, config)
	}
	return all
}

// names are those of the input's objects.
type names struct {
	present map[kinds.Key]bool
	ofKind  map[schema.GroupKind][]kinds.Key
	// longer remembers the objects whose names contain that of an absent one.
	longer map[kinds.Key][]kinds.Key
}

// renamed returns the name that an object looks for in vain, and the object that seems to have had it.
func (n names) renamed(from kinds.Key, targets []kinds.Key) (old string, _ kinds.Key, found bool) {
	if slices.ContainsFunc(targets, func(target kinds.Key) bool {
		// A manifest may leave its namespace to whoever applies it.
		return target.Name == "" || unknown.Is(target.Name) || n.present[target] || n.present[kinds.NewKey(target.GroupKind(), "", target.Name)]
	}) {
		return "", kinds.Key{}, false
	}
	for _, target := range targets {
		if _, done := n.longer[target]; !done {
			n.longer[target] = nil
			for _, key := range n.ofKind[target.GroupKind()] {
				if len(key.Name) > len(target.Name) && (key.Namespace == target.Namespace || key.Namespace == "") && strings.Contains(key.Name, target.Name) {
					n.longer[target] = append(n.longer[target], key)
				}
			}
		}
		for _, key := range n.longer[target] {
			if key != from && seemsRenamed(target.Name, key, from.Name) {
				return target.Name, key, true
			}
		}
	}
	return "", kinds.Key{}, false
}

// seemsRenamed reports whether an object's name is an old one with a hash, or with a prefix and a suffix.
// Kustomize gives those to all objects, so the name of the one that refers to it must have them too.
func seemsRenamed(old string, now kinds.Key, referrer string) bool {
	name := now.Name
	if now.GroupKind() == secretKind {
		if name = contentHash.ReplaceAllString(name, ""); name == old {
			return true
		}
	}
	added := len(name) - len(old)
	if added < 2 || len(referrer) <= added { // One letter or digit in common is chance.
		return false
	}
	for at := range added + 1 {
		if suffix, ok := strings.CutPrefix(name[at:], old); ok && strings.HasPrefix(referrer, name[:at]) && strings.HasSuffix(referrer, suffix) {
			return true
		}
	}
	return false
}
