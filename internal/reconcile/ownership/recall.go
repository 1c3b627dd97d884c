package ownership

import (
	"cmp"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
)

// A Memory is as much of an object's record as counts, in the current format.
type Memory struct {
	record.Record

	// Migrated says that the record was worked out from an earlier format or from
	// the status. Store it before the status changes.
	Migrated bool
	// Restored says that the record was written to an earlier object of this name.
	// It counts only if the spec still describes the resource.
	Restored bool
	// Former is the record from before the user changed the external name, or nil.
	Former *record.Record
}

// Recall reads what an object remembers. The name is that of the annotation, or
// else the one that was there before it was removed.
func Recall(k *kind.Kind, o managed.Object, policy managed.Policy) (Memory, error) {
	stored, err := record.Read(o)
	name := strings.TrimSpace(meta.GetExternalName(o))
	switch {
	case err != nil:
		return Memory{}, err
	case stored == nil:
		return fromStatus(k, o, name, managed.Writes(policy)), nil
	case !stored.IsAbout(o):
		// A copy of another object's manifest has only learnt who chose the name.
		_, original, _ := strings.Cut(stored.Object, "/")
		filled := stored.Filled || (stored.Format == 1 && looksFilled(k, o, name, original))
		filled = filled && name != "" && name == stored.Name
		return Memory{Record: record.Record{Name: name, Filled: filled, Copied: filled && o.AppliesExternalName()}}, nil
	}
	m := Memory{Record: stored.Record, Restored: stored.UID != o.GetUID()}
	if stored.Format == 1 {
		m = fromFormat1(k, o, stored.Record, managed.Writes(policy))
	}
	// Once the provider has rewritten the record, nothing else tells a restore's field manager from a user's.
	m.Copied = m.Filled && name == m.Name && (m.Restored || (m.Copied && m.Tenure != record.Owned)) && o.AppliesExternalName()
	switch {
	case name != "" && name != m.Name:
		former := m.Record
		m.Record, m.Former, m.Migrated = former.WithoutResource(), &former, false
		m.Name, m.Filled = name, false
	case name == "" && m.Filled && m.Tenure == record.Seen:
		m.Record = m.WithoutResource()
		m.Name, m.Filled = "", false
	case m.Filled && !m.Copied && m.Tenure != record.Owned && o.Applied().HasExternalName():
		m.Filled = false
	}
	return m, nil
}

// looksFilled guesses, where no record tells, whether a provider wrote an external name.
func looksFilled(k *kind.Kind, o managed.Object, name, objectName string) bool {
	if k.Declared.Identity.Naming == declare.ByID {
		return !meta.GetExternalCreatePending(o).IsZero()
	}
	return name == objectName
}

// denotes reports whether an external name can stand for an ID.
func denotes(k *kind.Kind, name, id string) bool {
	own := k.NameOf(id)
	if k.Declared.Identity.Versioned {
		own, _, _ = strings.Cut(own, "/")
		name, _, _ = strings.Cut(k.ExternalName(name), "/")
	}
	return strings.EqualFold(cmp.Or(own, name), name) || k.SameResource(name, id)
}
