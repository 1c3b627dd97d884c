package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// An identity is equal for two objects that stand for one resource.
type identity struct {
	// subscription is set where the key alone may mean another resource in another subscription or directory.
	subscription, key string
}

// identities work out resources' IDs through the references between the input's objects. What lies
// outside the input gets a stand-in that is equal for equal references.
type identities struct {
	objects []manifest.Object
	results []result
	// byKey, byLabel and byName have indices of objects. A Key with no name has all of a kind in a namespace.
	byKey   map[kinds.Key][]int
	byLabel map[label][]int
	byName  map[string][]int

	subscriptions map[configuration.Ref]string
	targets       map[string][]int
	ids           map[int]string
}

type label struct{ key, value string }

func newIdentities(objects []manifest.Object, results []result) *identities {
	all := &identities{
		objects: objects, results: results, byKey: map[kinds.Key][]int{}, byLabel: map[label][]int{}, byName: map[string][]int{},
		subscriptions: map[configuration.Ref]string{}, targets: map[string][]int{}, ids: map[int]string{},
	}
	for i, o := range objects {
		key := kinds.KeyOf(o.Unstructured)
		if key.Name != "" {
			all.byKey[key] = append(all.byKey[key], i)
		}
		if r := results[i].resource; r != nil {
			key.Name = ""
			all.byKey[key] = append(all.byKey[key], i)
			name := r.shortName()
			all.byName[name] = append(all.byName[name], i)
			for key, value := range o.GetLabels() {
				all.byLabel[label{key, value}] = append(all.byLabel[label{key, value}], i)
			}
		}
	}
	return all
}

// name returns the external name, if the manifest gives it.
func (r *resource) name() string {
	if name := meta.GetExternalName(r.object); name != "" || r.kind.NamedByID() {
		return name
	}
	return r.object.GetName()
}

// shortName returns the external name in lower case, or its last segment if it is an ID.
func (r *resource) shortName() string {
	name := r.name()
	return strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
}

// writtenBy returns the identity of the resource that an object would write to, if the input tells it.
func (all *identities) writtenBy(i int) (_ identity, known bool) {
	r := all.results[i].resource
	if r == nil || r.generated || !managed.Writes(r.policy) {
		return identity{}, false
	}
	// Most objects have a name that no other has, which saves working out their IDs.
	if r.kind.Declared.Identity.Argument != "" && len(all.byName[r.shortName()]) == 1 && unknown.Is(r.id) {
		return identity{}, false
	}
	id := all.id(i)
	found := identity{key: r.kind.ResourceKey(id)}
	if id == "" {
		found.key = all.keyOfArguments(r)
	}
	if id = strings.ToLower(id); !strings.HasPrefix(id, "/subscriptions/") && !strings.HasPrefix(id, "https://") {
		found.subscription = all.subscription(r.object.Config())
	}
	return found, found.key != "" && unknown.Comparable(found.key)
}

// keyOfArguments tells a resource by what its ID is made of or, where Graph is yet to assign that, by what it keeps unique.
func (all *identities) keyOfArguments(r *resource) string {
	paths, needsAll := r.kind.IDArguments(), true
	if lookup := r.kind.Declared.Identity.Lookup; len(paths) == 0 && lookup != nil && r.kind.Member == family.Entra {
		paths, needsAll = lookup.By, false
	}
	if len(paths) == 0 {
		return ""
	}
	arguments := spec.Decode(r.kind, r.object, spec.Sources{ExternalName: r.name(), Cloud: all.cloud()}).Arguments
	unique := values.Block{}
	for _, path := range paths {
		if v := values.Get(arguments, path); v != nil && v != "" {
			unique[path] = v
		}
	}
	if len(unique) == 0 || (needsAll && len(unique) < len(paths)) {
		return ""
	}
	return r.kind.Resource + " " + strings.ToLower(values.Format(unique))
}

// id returns an object's ID, or "" if Azure assigns it or a stand-in hides its parts.
func (all *identities) id(i int) string {
	r := all.results[i].resource
	if id, done := all.ids[i]; done || r.generated {
		return id
	}
	all.ids[i] = "" // References may go round in a circle.
	id := r.id
	if id == "" || unknown.Is(id) {
		for _, link := range r.links {
			if !link.Filled && link.Err == nil && link.Reads() != "" {
				link.Fill(all.valueOf(link))
			}
		}
		id = reconcile.PreviewOf(unjudging{}, reconcile.Request{Kind: r.kind, Object: r.object, Policy: r.policy}, all.cloud()).ID
	}
	all.ids[i] = strings.ReplaceAll(id, someSubscription, all.subscription(r.object.Config()))
	return all.ids[i]
}

// unjudging is all that a preview needs of a driver, where only the ID is wanted.
type unjudging struct{ driver.Driver }

func (unjudging) Validate(*kind.Kind, values.Block) driver.Faults { return nil }

// valueOf returns what a link would read.
func (all *identities) valueOf(link kinds.Link) string {
	destination := link.Destination()
	targets, done := all.targets[destination]
	if !done {
		targets = all.reachedBy(link)
		all.targets[destination] = targets
	}
	if len(targets) != 1 {
		return unknown.Of(destination + link.Reads())
	}
	value := ""
	switch link.Reads() {
	case declare.ReadID:
		value = all.id(targets[0])
	case declare.ReadName:
		value = all.results[targets[0]].resource.name()
	}
	if value == "" || !unknown.Comparable(value) {
		return unknown.Of(fmt.Sprint(targets[0], " ", link.Reads()))
	}
	return value
}

// reachedBy returns the managed resources that a link may lead to, up to two.
func (all *identities) reachedBy(link kinds.Link) (reached []int) {
	for _, target := range link.Targets {
		candidates := all.byKey[target]
		for key, value := range link.Labels() {
			if labelled := all.byLabel[label{key, value}]; len(labelled) < len(candidates) {
				candidates = labelled
			}
		}
		for _, i := range candidates {
			if len(reached) < 2 && all.results[i].resource != nil && !slices.Contains(reached, i) && link.Reaches(all.objects[i].Unstructured) {
				reached = append(reached, i)
			}
		}
	}
	return reached
}

// cloud finds a storage account or the like by its name, which is unique in all of Azure.
func (all *identities) cloud() declare.Cloud {
	return declare.Cloud{Ambient: anywhere, Find: func(h declare.Home, name string) (string, error) {
		if !unknown.Comparable(name) {
			return name, nil
		}
		name = strings.ToLower(name)
		for _, i := range all.byName[name] {
			if id := all.id(i); id != "" && id == kind.Through(id, h.Collection()) {
				return id, nil
			}
		}
		return unknown.Of(h.Noun + " " + name), nil
	}}
}

// subscription returns the one that a configuration of the input names, or else one made from its name.
// So the cluster-wide configurations of one name are taken to lead to the same place, in both scopes.
func (all *identities) subscription(config configuration.Ref) string {
	if all.subscriptions[config] == "" {
		named := ""
		for _, i := range all.byKey[kinds.KeyOfConfig(config)] {
			named = values.String(all.objects[i].Object, "spec.subscriptionID")
		}
		key := kinds.KeyOfConfig(config)
		all.subscriptions[config] = cmp.Or(strings.ToLower(named), uuid.NewSHA1(uuid.Nil, []byte(key.Namespace+"/"+key.Name)).String())
	}
	return all.subscriptions[config]
}
