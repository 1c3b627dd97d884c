package kinds

import (
	"fmt"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// A Plugin runs Entra's kinds, in a process of its own.
type Plugin struct {
	Driver driver.Driver
	// Unavailable says why this machine can't run the process. The driver then validates by the schemas alone.
	Unavailable error
}

// Driver returns the one that runs a member's kinds.
func (s Set) Driver(member string) driver.Driver {
	if member == family.Entra {
		return unknown.Tolerant(s.entra.Driver)
	}
	return s.azurerm
}

// Unavailable says why a kind's resource can't be run here, and what to do about that. It is nil if it can.
func (s Set) Unavailable(k *kind.Kind) error {
	if k.Member != family.Entra || s.entra.Unavailable == nil {
		return nil
	}
	return fmt.Errorf("%w. It comes with xpazure's archive and image for linux/amd64", s.entra.Unavailable)
}

// Preview is reconcile.PreviewOf, but a plugin's failure is its error, and no fault of the object's.
func (s Set) Preview(request reconcile.Request, cloud declare.Cloud) (reconcile.Preview, error) {
	d := &watched{Driver: s.Driver(request.Kind.Member)}
	preview := reconcile.PreviewOf(d, request, cloud)
	if d.failure != nil {
		return reconcile.Preview{}, d.failure
	}
	return preview, nil
}

// A watched driver notes a validation that its plugin has failed to make.
type watched struct {
	driver.Driver

	failure error
}

func (w *watched) Validate(k *kind.Kind, arguments values.Block) driver.Faults {
	faults := w.Driver.Validate(k, arguments)
	if err := faults.Err(); err != nil && failure.From(err).Reason == failure.PluginFailed {
		w.failure = err
	}
	return faults
}
