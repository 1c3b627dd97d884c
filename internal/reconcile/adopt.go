package reconcile

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

func (a *Assessment) encounter() ownership.Encounter {
	return ownership.Encounter{
		Tenure: a.Record.Tenure, Named: a.named(), Writes: a.writes(), Deletes: a.Policy.ShouldDelete(),
		Always: a.settings.Always, Matches: a.matches, Failed: a.failed(),
	}
}

// Refused reports whether the object has found a resource that is none of its
// business. It then keeps and shows nothing of it.
func (a *Assessment) Refused() bool {
	return a.Presence == Present && a.writes() && !a.named() && a.Record.Tenure == record.Seen
}

// adopt gives the object the tenure that it has earned, or refuses the resource.
func (a *Assessment) adopt() error {
	e := a.encounter()
	if ownership.Trespasses(e) {
		return a.cannot("create", a.differs())
	}
	tenure := ownership.Tenure(e)
	if e.Tenure == record.Seen && e.Writes && !a.Record.Inherited {
		a.noteUnchecked()
	}
	switch a.Record.Tenure = tenure; {
	case tenure == record.Seen && a.Policy.ShouldUpdate() && !a.Record.Updating && !a.wasInOrder():
		a.Adoption = fmt.Sprintf("Adopting %s, as the external name asks. The object owns it once it has the spec's values", a.ID)
	case tenure == e.Tenure:
	case tenure == record.Matched:
		a.Adoption = fmt.Sprintf("Adopted %s, which exists already and matches the spec. The object does not own it: deleting the object waits for the annotation %s", a.ID, managed.OnDelete)
	default:
		a.Adoption = fmt.Sprintf("Adopted %s, which exists already. The object owns it now", a.ID)
	}
	return nil
}

// differs is the refusal of a resource that the user did not name.
func (a *Assessment) differs() *failure.Error {
	differences := make([]string, len(a.Changes))
	for i, c := range a.Changes {
		differences[i] = fmt.Sprintf("%s is %s in Azure and %s here", c.Path, c.Show(c.Old), c.Show(c.New))
	}
	way := fmt.Sprintf("the annotation %s to %s", managed.Adopt, providerconfig.AdoptAlways)
	if meta.GetExternalName(a.Object) != a.ExternalName {
		way = fmt.Sprintf("%s to %q", externalName, a.ExternalName)
	}
	return failure.New(failure.ResourceExists, "Azure already has %s. This object did not create it, and it differs from the spec: %s. "+
		"To adopt it and overwrite those values, set %s. Deleting the object leaves it alone", a.ID, listed(differences, "; "), way)
}

// listed joins up to maxListed items.
func listed(items []string, separator string) string {
	if len(items) > maxListed {
		items = append(slices.Clone(items[:maxListed]), fmt.Sprintf("and %d more", len(items)-maxListed))
	}
	return strings.Join(items, separator)
}

// refuseOtherSort keeps an object from adopting a resource that shares its kind's
// ARM type, and no more. azurerm's reads don't notice that, but its importers do.
func (a *Assessment) refuseOtherSort(ctx context.Context) error {
	identity, importer := a.Kind.Declared.Identity, a.Kind.Terraform.Importer
	refuse := func(why string) error {
		return failure.New(failure.ResourceExists, "Azure already has %s, but it is of another sort than a %s: %s. Use the kind that fits it, or another name", a.ID, a.Kind.Name, why)
	}
	for _, other := range identity.OtherSorts {
		if a.IsOfSort(other) {
			return refuse(fmt.Sprintf("its %s is %q", other.Path, other.Value))
		}
	}
	if sort := identity.Sort; sort != nil && a.sortAt(sort.Path) != "" && !a.IsOfSort(*sort) {
		return refuse(fmt.Sprintf("its %s is %q", sort.Path, a.sortAt(sort.Path)))
	}
	if importer == nil || importer.StateContext == nil || a.Observed == nil {
		return nil
	}
	err := a.callOn(ctx, &trace.Trace{Reading: true}, a.ID, func(ctx context.Context, meta any) error {
		_, err := importer.StateContext(ctx, a.Kind.Terraform.Data(&terraform.InstanceState{ID: a.ID}), meta)
		return err
	})
	if e := failure.From(err); e != nil && e.Reason == failure.ReconcileError {
		return refuse(e.Message)
	}
	return err
}

// IsOfSort reports whether Azure's representation of the resource is of a sort.
func (a *Assessment) IsOfSort(sort declare.Sort) bool {
	return strings.EqualFold(a.sortAt(sort.Path), sort.Value)
}

func (a *Assessment) sortAt(path string) string {
	var body map[string]any
	if a.own == nil || json.Unmarshal(a.own.Reply(), &body) != nil {
		return ""
	}
	value, _ := fieldpath.Pave(body).GetString(path) // Other sorts may lack the path.
	return value
}
