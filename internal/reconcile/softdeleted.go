package reconcile

import (
	"context"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// checkSoftDeleted stops a create that would bring a deleted resource back, with
// all that it held, unless the configuration asks for that.
func (a *Assessment) checkSoftDeleted(ctx context.Context, location string) error {
	if a.Presence != Missing || a.homeless {
		return nil
	}
	var feature string
	err := a.call(ctx, &trace.Trace{Reading: true}, a.ID, func(ctx context.Context, azurerm Azurerm) (err error) {
		feature, a.Recovers, err = azurerm.SoftDeleted(ctx, a.Kind.Resource, a.ID, location)
		return err
	})
	if err != nil || feature == "" || a.Recovers {
		return err
	}
	return failure.New(failure.ResourceSoftDeleted, "a soft-deleted one holds the name. To start anew, use another name, or purge the deleted one in Azure. "+
		"To get it back as it was, recover it in Azure, or set %s in the ProviderConfig", values.Join("spec.features", feature))
}
