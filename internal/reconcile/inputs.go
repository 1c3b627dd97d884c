package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// inputs are the spec in azurerm's terms, as far as it could be read.
type inputs struct {
	// spec and init are forProvider and initProvider, and arguments both.
	spec, init, arguments values.Block
	// asWritten is forProvider with its former fields.
	asWritten values.Block
	// written maps the paths of fields to the former names that the user gave them.
	written   map[string]string
	elsewhere diff.Elsewhere
	// unenforced explains the restrictions that the spec asks for in vain.
	unenforced []string
	// lateValues caches the result of late.
	lateValues diff.Late
	// inputErr forbids writes. Reads and deletes need only the identity, and go ahead.
	inputErr error
	// upgradeErr is the part of inputErr that may leave the identity incomplete.
	upgradeErr error
}

func (a *Assessment) decode(ctx context.Context) { a.decodeIn(a.cloud(ctx)) }

func (a *Assessment) decodeIn(cloud declare.Cloud) {
	k, o := a.Kind, a.Object
	secrets := a.Secrets
	if !a.writes() || meta.WasDeleted(o) {
		secrets = nil
	}
	spec, specErr := k.FromSpec(o.ForProvider(), kind.ForProvider, secrets)
	init, initErr := k.FromSpec(o.InitProvider(), "spec.initProvider", a.initSecrets(secrets))
	a.asWritten = values.CopyBlock(spec)
	a.addExternalName(spec)

	forProvider, specUpgradeErr := k.Upgrade(spec, cloud)
	initProvider, initUpgradeErr := k.Upgrade(init, cloud)
	a.spec, a.init, a.written = forProvider.Values, initProvider.Values, forProvider.Written
	a.arguments = values.Overlay(a.init, a.spec)
	a.Ignored = slices.Compact(slices.Sorted(slices.Values(slices.Concat(forProvider.Ignored, initProvider.Ignored))))

	a.unenforced, a.lateValues = slices.Concat(forProvider.Unenforced, initProvider.Unenforced), nil

	var elsewhereErr error
	if a.elsewhere, elsewhereErr = diff.ParseElsewhere(k, o.GetAnnotations()[managed.IgnoreChanges]); elsewhereErr != nil {
		elsewhereErr = fmt.Errorf("the annotation %s: %w", managed.IgnoreChanges, elsewhereErr)
	}
	a.upgradeErr = invalid(errors.Join(specUpgradeErr, initUpgradeErr))
	a.inputErr = invalid(errors.Join(specErr, initErr, specUpgradeErr, initUpgradeErr, elsewhereErr, a.refuseFiles()))
}

// initSecrets reads initProvider's Secrets only while a create may need them.
func (a *Assessment) initSecrets(secrets kind.SecretReader) kind.SecretReader {
	if len(a.known) > 0 && !a.Record.Creating {
		return nil
	}
	return secrets
}

// invalid gives an error the reason InvalidSpec, unless it has a reason.
func invalid(err error) error {
	if _, hasReason := errors.AsType[*failure.Error](err); hasReason || err == nil {
		return err
	}
	return failure.New(failure.InvalidSpec, "%v", err)
}

func (a *Assessment) cloud(ctx context.Context) cloud {
	c := cloud{ctx: ctx, connection: a.connection}
	if len(a.known) > 0 || meta.WasDeleted(a.Object) {
		c.hints = append(c.hints, a.Record.ID, values.String(a.Object.AtProvider(), "resourceManagerId"))
		for _, v := range a.known {
			if text, ok := v.(string); ok {
				c.hints = append(c.hints, text)
			}
		}
	}
	return c
}

func (a *Assessment) refuseFiles() error {
	if !a.Object.Namespaced() || a.connection.engine.options.AllowTenantFiles {
		return nil
	}
	for path, declared := range a.Kind.Declared.Fields {
		parent, name := values.Split(path)
		for _, b := range values.BlocksAt(a.arguments, parent) {
			if declared.LocalFile && !values.IsZero(b[name]) {
				return fmt.Errorf("%s names a file in the provider's pod, which a namespaced object may not do unless the provider runs with --%s",
					a.Kind.ManifestPath(path), credentials.FlagAllowTenantFiles)
			}
		}
	}
	return nil
}
