// Package locate decides which resource an object stands for: where to look, in
// what order, and what a read then says about whose it is. It makes no request.
package locate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/access"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
)

// A Subject is an object with what it asks for and remembers. Steps that learn
// something return a changed copy, and modify nothing that it refers to.
type Subject struct {
	Kind    *kind.Kind
	Object  managed.Object
	Policy  managed.Policy
	Ambient declare.Ambient
	// Now is when the reconcile began.
	Now      time.Time
	Settings ownership.Settings
	Rules    Rules
	// Recalled is what the object remembered before anything was read, and Record
	// what it should remember now. Its name is the external name.
	Recalled ownership.Memory
	Record   record.Record
	// LastObserved is status.atProvider. It is nil if that is about another resource.
	LastObserved values.Block
	Spec         spec.Spec
	// Late are the values in the spec that a provider, not the user, put there.
	Late diff.Late
	// Digests has one for each sensitive argument that the spec sets. They are slow to make.
	Digests map[string]string
}

// Rules are what a configuration says for all its objects.
type Rules struct {
	AllowedScopes, IgnoreChanges []string
	DefaultTags                  diff.DefaultTags
}

// Recall adds what the object remembers, and the settings of it and its configuration.
func Recall(s Subject, config providerconfig.Spec) (_ Subject, err error) {
	s.Rules = Rules{AllowedScopes: config.AllowedScopes, IgnoreChanges: config.IgnoreChanges, DefaultTags: config.DefaultTags}
	if s.Recalled, err = ownership.Recall(s.Kind, s.Object, s.Policy); err != nil {
		return s, failure.Invalid(err)
	}
	if s.Record = s.Recalled.Record; s.Record.Name == "" && !s.Kind.NamedByID() {
		s.Record = s.Record.Renamed(s.Object.GetName())
	}
	if s.Recalled.Former == nil {
		s.LastObserved = s.Kind.FromStatus(s.Object.AtProvider())
	}
	s.Settings, err = ownership.SettingsOf(s.Object.GetAnnotations(), config)
	return s, err
}

// Decode adds the spec. It reads only the Secrets that a write may need, and asks
// the cloud for no home that the object has seen.
func Decode(s Subject, from spec.Sources) Subject {
	if !s.Writes() || meta.WasDeleted(s.Object) {
		from.Secrets = nil
	}
	if len(s.LastObserved) == 0 || s.Record.Creating {
		from.InitSecrets = from.Secrets
	}
	if find := from.Cloud.Find; len(s.LastObserved) > 0 || meta.WasDeleted(s.Object) {
		from.Cloud.Find = func(h declare.Home, name string) (string, error) {
			if id := seenHome(s, h, name); id != "" {
				return id, nil
			}
			return find(h, name)
		}
	}
	from.ExternalName = s.Record.Name
	from.Seen = func(path string) bool { return s.Record.Secrets[path] != "" || s.Record.Unsent[path] != "" }
	s.Spec = spec.Decode(s.Kind, s.Object, from)
	s.Spec.Elsewhere = append(s.Spec.Elsewhere, diff.SharedElsewhere(s.Kind, s.Rules.IgnoreChanges)...)
	if err := s.Rules.DefaultTags.Vet(s.Kind); err != nil {
		s.Spec.Err = errors.Join(s.Spec.Err, failure.New(failure.InvalidSpec, "spec.defaultTags of %s: %v", s.Object.Config().Either(), err))
	}
	return s
}

func seenHome(s Subject, h declare.Home, name string) string {
	for _, v := range append([]any{s.Record.ID}, slices.Collect(maps.Values(s.Object.AtProvider()))...) {
		if id, _ := v.(string); strings.HasPrefix(id, "/") && strings.EqualFold(kind.Segment(id, h.Collection()), name) {
			return kind.Through(id, h.Collection())
		}
	}
	return ""
}

// FollowRename is for a changed external name. It points the object at another
// resource, of which nothing is known, unless it is another spelling of the same.
func FollowRename(s Subject) (_ Subject, repointed bool) {
	former := s.Recalled.Former
	if former == nil || former.ID == "" {
		return s, false
	}
	if id, err := NamedID(s); err != nil || !s.Kind.SameResource(id, former.ID) {
		return s, err == nil
	}
	name := s.Record.Name
	s.Record, s.LastObserved = *former, s.Kind.FromStatus(s.Object.AtProvider())
	s.Record.Name, s.Record.Filled = name, false
	s.Recalled.Record = s.Record
	return s, false
}

// Appraise adds what a comparison needs to know of the spec's values.
func Appraise(s Subject) Subject {
	s.Late, s.Digests = ownership.StillLate(s.Kind, s.Object, s.Record.Late, s.Spec.ForProvider), map[string]string{}
	for f := range s.Kind.Fields.All() {
		// Until all its Secrets are there a field has no value, or the last to come would pass for an edit.
		if !f.Sensitive || !f.Argument || slices.Contains(s.Spec.Awaited, f.Path) {
			continue
		}
		parent, _ := values.Split(f.Path)
		var given []any
		for _, b := range values.BlocksAt(s.Spec.ForProvider, parent) {
			if b[f.Name] != nil {
				given = append(given, b[f.Name])
			}
		}
		if given != nil {
			s.Digests[f.Path] = s.Record.SecretDigest(s.Object, f.Path, values.Format(given))
		}
	}
	return s
}

// Forget drops all that is known of the resource but an ID, once it turns out to be another.
func Forget(s Subject, id string) Subject {
	salted := s.Record.Salt != ""
	s.Record, s.LastObserved = s.Record.WithoutResource(), nil
	if s.Record.ID = id; salted {
		return Appraise(s)
	}
	return s
}

// Writes reports whether the policies let the spec reach Azure.
func (s Subject) Writes() bool { return managed.Writes(s.Policy) }

// IsStranger reports whether a resource that exists would be none of the object's
// business: it may write, but was neither pointed at it nor has a tenure.
func (s Subject) IsStranger() bool {
	return s.Writes() && !s.Record.Named() && s.Record.Tenure == record.Seen
}

// Encounter is the object's view of a resource that it has not compared.
func (s Subject) Encounter() ownership.Encounter {
	return ownership.Encounter{Tenure: s.Record.Tenure, Named: s.Record.Named(), Writes: s.Writes(), Deletes: s.Policy.ShouldDelete(), Always: s.Settings.Always}
}

// Scopes returns where the object may reach.
func (s Subject) Scopes() access.Scopes {
	return access.Scopes{Kind: s.Kind, Object: s.Object, Allowed: s.Rules.AllowedScopes}
}

// Target names a resource of the object's to a driver.
func (s Subject) Target(id string) driver.Target {
	return driver.Target{Kind: s.Kind, ID: id, Arguments: s.Spec.Arguments, LastObserved: s.LastObserved}
}

// Cannot puts an action and the object in front of an error, which may be nil.
func (s Subject) Cannot(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s %q: %w", verb, s.Kind.Name, s.Object.GetName(), err)
}
