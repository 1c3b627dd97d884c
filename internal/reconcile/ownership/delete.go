package ownership

import (
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A Fate is what becomes of a deleted object's resource.
type Fate int

// The fates.
const (
	Keep Fate = iota
	Delete
	// Undecided has the object wait for its user to choose.
	Undecided
)

// LetGo is the way out of a deletion that Azure may never allow.
const LetGo = "If the resource is gone, or may stay, let the object go: set the annotation " + managed.OnDelete + " to " + string(providerconfig.OnDeleteKeep)

// IsToldToKeep reports whether an object has taken that way out.
func IsToldToKeep(o managed.Object) bool {
	settings, _ := SettingsOf(o.GetAnnotations(), providerconfig.Spec{}) // The object reports a wrong word itself.
	return settings.OnDelete == providerconfig.OnDeleteKeep
}

// FateOf is for a deleted object whose policies allow deleting.
func FateOf(tenure record.Tenure, s Settings) Fate {
	switch {
	case tenure == record.Seen || s.OnDelete == providerconfig.OnDeleteKeep:
		return Keep
	case tenure == record.Owned || s.Always || s.OnDelete == providerconfig.OnDeleteDelete:
		return Delete
	case s.ByDefault == providerconfig.OnDeleteDelete:
		return Delete
	case s.ByDefault == providerconfig.OnDeleteKeep:
		return Keep
	}
	return Undecided
}

// Protects reports whether an object has a resource that it must not delete. Deleting
// the resource's parent would get around that. A configuration's default is not for observers.
func Protects(o managed.Object, policy managed.Policy, config providerconfig.Spec) bool {
	config.DeletionProtection = config.DeletionProtection && managed.Writes(policy)
	settings, _ := SettingsOf(o.GetAnnotations(), config) // The object reports a wrong word itself.
	switch {
	case values.String(o.AtProvider(), "id") == "":
		return false
	case meta.WasDeleted(o):
		return settings.Protected && meta.FinalizerExists(o, managed.Finalizer)
	}
	return settings.Protected || (managed.Writes(policy) && (!policy.ShouldDelete() || settings.OnDelete == providerconfig.OnDeleteKeep))
}

// Addresses lists the places under which lies what would go with a resource: its
// ID, the URLs that Azure gave it, and its anchor as name=value.
func Addresses(k *kind.Kind, id string, observed values.Block) []string {
	if k.IsPart() {
		return nil
	}
	addresses := []string{id}
	for _, f := range k.Fields {
		if url := values.String(observed, f.Name); !f.Argument && strings.HasPrefix(url, "https://") {
			addresses = append(addresses, url)
		}
	}
	if value := values.String(observed, k.Declared.Anchor); value != "" {
		addresses = append(addresses, k.Fields.Find(k.Declared.Anchor).JSON+"="+value)
	}
	return addresses
}

// Holds reports whether an object's resource lies at or under one of a parent's addresses.
func Holds(addresses []string, child managed.Object) bool {
	remembered, _, _ := record.Of(child) // The status will do without it.
	id := values.String(child.AtProvider(), "id")
	places := []string{id, remembered.ID}
	for _, address := range addresses {
		if name, _, isAnchor := strings.Cut(address, "="); isAnchor && child.AtProvider()[name] != nil {
			places = append(places, name+"="+values.String(child.AtProvider(), name))
		}
	}
	if !strings.HasPrefix(id, "/") {
		// An item of a data plane names what holds it in a field.
		for name := range child.AtProvider() {
			if strings.HasSuffix(name, "Id") {
				places = append(places, values.String(child.AtProvider(), name))
			}
		}
	}
	return slices.ContainsFunc(places, func(place string) bool {
		return slices.ContainsFunc(addresses, func(address string) bool { return liesIn(place, address) })
	})
}

func liesIn(id, address string) bool {
	// A link's ID starts with that of the resource that holds it.
	id, _, _ = strings.Cut(id, "|")
	return address != "" && strings.HasPrefix(strings.ToLower(id)+"/", strings.ToLower(strings.TrimSuffix(address, "/"))+"/")
}
