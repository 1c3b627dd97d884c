package desire

import (
	"cmp"
	"strings"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// A Validator returns what speaks against a resource's arguments.
type Validator func(arguments values.Block) driver.Faults

// Create returns the proposal of a create, and the fields that it sets. A resource
// that is present is one whose create has failed, and is to be made over.
func Create(s locate.Subject, seen locate.Sighting, validate Validator) (driver.Proposal, []diff.Change, error) {
	p := driver.Proposal{Overwrite: seen.Presence == locate.Present}
	if err := cmp.Or(s.Spec.Err, s.Spec.Lacking); err != nil {
		return p, nil, err
	}
	if len(s.Spec.Unenforced) > 0 && !p.Overwrite {
		return p, nil, failure.New(failure.InvalidSpec, "%s. Remove it to create the resource without", strings.Join(s.Spec.Unenforced, "; "))
	}
	arguments := locate.CreateArguments(s)
	if err := validate(arguments).Err(); err != nil {
		return p, nil, failure.Invalid(err)
	}
	id, err := locate.PredictedID(s, arguments)
	if err != nil {
		return p, nil, err
	}
	if p.Overwrite && !strings.EqualFold(id, seen.ID) {
		return p, nil, failure.New(failure.ProvisioningFailed, "the create of %s failed, and the spec no longer describes that resource. "+
			"Restore the spec, or delete the object and create it again", seen.ID)
	}
	changes := diff.Compare(s.Kind.Fields, nil, arguments, kind.ForProvider)
	if adjust := s.Kind.Declared.AtCreate; adjust != nil {
		adjust(arguments)
	}
	p.Target, p.Config, p.Configured = s.Target(id), arguments, arguments
	return p, changes, nil
}
