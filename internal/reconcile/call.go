package reconcile

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// callOn is call for one of the resource's functions that reaches the resource itself.
func (a *Assessment) callOn(ctx context.Context, t *trace.Trace, id string, do func(ctx context.Context, meta any) error) error {
	return a.call(ctx, t, id, func(ctx context.Context, azurerm Azurerm) error {
		subscription, err := a.locate(ctx, azurerm, t, id)
		if err != nil {
			return err
		}
		meta, err := a.meta(ctx, azurerm, subscription)
		if err != nil {
			return err
		}
		return do(ctx, meta)
	})
}

func (a *Assessment) meta(ctx context.Context, azurerm Azurerm, subscription string) (any, error) {
	meta, err := azurerm.Meta(ctx, a.overwrite, subscription)
	if err != nil {
		return nil, failure.New(failure.CredentialsUnavailable, "%v", err)
	}
	return meta, nil
}

// call runs azurerm's code for the resource with an ID, and turns its error or
// panic into a failure as the user reads it.
func (a *Assessment) call(ctx context.Context, t *trace.Trace, id string, do func(ctx context.Context, azurerm Azurerm) error) (err error) {
	defer recoverInto(ctx, &err)
	azurerm, err := a.connection.azurerm()
	if err != nil {
		return err
	}
	cached := a.cachedNames(id)
	for _, name := range cached {
		release, err := a.connection.engine.names.hold(ctx, name, a.Object.Config(), azurerm.Forget)
		if err != nil {
			return err
		}
		defer release() // Every name is held until the call ends.
	}
	if err := do(t.Context(ctx), azurerm); err != nil {
		for _, name := range cached {
			azurerm.Forget(name) // A rotated key or a deleted account may be the cause.
		}
		if _, worded := errors.AsType[*failure.Error](err); worded {
			return err
		}
		return a.explain(err.Error(), t)
	}
	return nil
}

func recoverInto(ctx context.Context, err *error) {
	if cause := recover(); cause != nil {
		logr.FromContextOrDiscard(ctx).Info("Recovered from a panic", "stack", string(debug.Stack()))
		*err = failure.New(failure.Panicked, "azurerm's code for this kind panicked: %v. The provider's log has the stack", cause)
	}
}

// cachedNames lists, sorted, the accounts and the vault that azurerm may look up
// in its caches for a call.
func (a *Assessment) cachedNames(id string) []string {
	c := a.connection
	found := []string{c.accountIn(id), nameIn(id, "vaults", c.ambient.VaultSuffix), nameIn(id, "managedHSMs", c.ambient.HSMSuffix)}
	for _, block := range []values.Block{a.arguments, a.known} {
		eachString(block, func(text string) { found = append(found, c.accountIn(text)) })
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(name string) bool { return name == "" })
}

func eachString(v any, visit func(string)) {
	switch v := v.(type) {
	case string:
		visit(v)
	case []any:
		for _, item := range v {
			eachString(item, visit)
		}
	case values.Block:
		for _, item := range v {
			eachString(item, visit)
		}
	}
}

// errorOf returns the errors among diagnostics, or nil.
func errorOf(diags diag.Diagnostics) error {
	var errs []error
	for _, d := range diags {
		if d.Severity == diag.Error {
			errs = append(errs, errors.New(textOf(d)))
		}
	}
	return errors.Join(errs...)
}

func textOf(d diag.Diagnostic) string {
	if strings.Contains(d.Summary, d.Detail) {
		return d.Summary
	}
	return d.Summary + ": " + d.Detail
}
