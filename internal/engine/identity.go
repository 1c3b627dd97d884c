package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/declare"
	"github.com/providerazure/provider-azure/internal/failure"
	"github.com/providerazure/provider-azure/internal/kind"
	"github.com/providerazure/provider-azure/internal/managed"
	"github.com/providerazure/provider-azure/internal/record"
	"github.com/providerazure/provider-azure/internal/values"
)

const externalName = kind.ExternalName

// generated is the namespace of the UUIDs that stand in for azurerm's random ones.
var generated = uuid.NewSHA1(uuid.NameSpaceDNS, []byte("azure.upbound.io"))

// recall reads what the object remembers. A changed external name points it at
// another resource, of which nothing is known; a removed one is put back.
func (a *Assessment) recall() error {
	stored, hasRecord, err := record.Of(a.Object)
	if err != nil {
		return invalid(err)
	}
	if a.ExternalName = strings.TrimSpace(meta.GetExternalName(a.Object)); a.ExternalName == "" {
		a.ExternalName = stored.Name
	}
	if a.ExternalName == "" && !a.namedByID() {
		a.ExternalName = a.Object.GetName()
	}
	a.recorded = hasRecord && stored.Name == a.ExternalName
	a.inherited = !hasRecord && meta.FinalizerExists(a.Object, managed.Finalizer)
	if a.recorded {
		a.Record = stored
	}
	if a.recorded || !hasRecord {
		a.known = a.Kind.FromStatus(a.Object.AtProvider())
	}
	a.Record.Name = a.ExternalName
	return nil
}

func (a *Assessment) namedByID() bool { return a.Kind.Declared.Identity.Naming == declare.ByID }

// formerName returns the arguments in an external name of an earlier form, or nil.
func (a *Assessment) formerName() map[string]string {
	pattern := a.Kind.Declared.Identity.Former
	if pattern == nil || !pattern.MatchString(a.ExternalName) {
		return nil
	}
	arguments := map[string]string{}
	for i, value := range pattern.FindStringSubmatch(a.ExternalName)[1:] {
		arguments[pattern.SubexpNames()[i+1]] = value
	}
	return arguments
}

// addExternalName adds the arguments that the external name gives.
func (a *Assessment) addExternalName(spec values.Block) {
	former := a.formerName()
	for name, value := range former {
		if values.String(spec, name) == "" {
			spec[name] = value
		}
	}
	if argument := a.Kind.Declared.Identity.Argument; argument != "" && former == nil {
		values.Set(spec, argument, a.ExternalName)
	}
}

// namedID returns the ID that the external name stands for, or "" if it is not set.
func (a *Assessment) namedID() (string, error) {
	switch short := a.Kind.WithShortID(a.arguments, a.ExternalName); {
	case short != nil:
		return a.predictedID(short)
	case !a.namedByID() || a.formerName() != nil:
		return a.predictedID(a.arguments)
	case a.ExternalName != "" && !strings.Contains(a.ExternalName, "/"):
		return "", failure.New(failure.InvalidSpec, "%s is %q, but for this kind it holds the resource's whole Azure ID. Correct it, or remove it to create a resource",
			externalName, a.ExternalName)
	}
	return a.ExternalName, nil
}

// predictedID returns the ID that arguments give, or "" if Azure assigns it.
func (a *Assessment) predictedID(arguments values.Block) (string, error) {
	id, err := a.Kind.ID(arguments, a.connection.ambient)
	switch {
	case err == nil || errors.Is(err, kind.ErrAssignedID):
		return id, nil
	case a.upgradeErr != nil:
		return "", a.upgradeErr
	}
	return "", invalid(err)
}

// generates reports whether a create fills in a name that the spec leaves open.
func (a *Assessment) generates() bool {
	argument := a.Kind.Declared.Identity.Generated
	return argument != "" && values.String(a.arguments, argument) == "" && a.Policy.ShouldCreate()
}

// createArguments returns all that a create is given.
func (a *Assessment) createArguments() values.Block {
	arguments := WithCreateDefaults(a.Kind, a.arguments)
	if a.generates() {
		arguments[a.Kind.Declared.Identity.Generated] = uuid.NewSHA1(generated, []byte(a.Object.GetUID())).String()
	}
	return arguments
}

// find reads the resource that the object has seen or names, and failing that
// the one that a create would make.
func (a *Assessment) find(ctx context.Context) error {
	id := a.Record.ID
	if id == "" || !a.writes() {
		var err error
		if id, err = a.namedID(); err != nil {
			return a.cannot("observe", err)
		}
	}
	if id != "" {
		if err := a.refuseOtherSubscription(id); err != nil {
			return a.cannot("observe", err)
		}
		if err := a.read(ctx, id); err != nil || a.Presence == Present || (a.namedByID() && !a.Policy.ShouldCreate()) {
			return a.cannot("observe", err)
		}
	}
	return a.findPredicted(ctx, id)
}

func (a *Assessment) findPredicted(ctx context.Context, tried string) error {
	creates := a.Policy.ShouldCreate()
	id, err := a.predictedID(a.createArguments())
	switch {
	case tried == "" && !creates && id == "":
		return a.cannot("observe", failure.New(failure.InvalidSpec, "%s must be set to the resource's Azure ID: it identifies the resource", externalName))
	case err != nil:
		return a.cannot("create", err)
	case id == "" || strings.EqualFold(id, tried) || (creates && a.Kind.Declared.Identity.Preexisting):
		a.Presence, a.ID = Missing, id
		return nil
	}
	before := *a
	if err := a.read(ctx, id); err != nil || a.Presence == Missing || !a.namedByID() {
		return a.cannot("observe", err)
	}
	begun := a.inherited && !meta.GetExternalCreatePending(a.Object).IsZero()
	if creates && !a.generates() && !begun {
		*a = before
		return a.cannot("create", a.exists(id))
	}
	a.nameAfterID()
	return nil
}

func (a *Assessment) nameAfterID() {
	a.ExternalName = a.Kind.ExternalName(a.ID)
	a.Record.Name = a.ExternalName
}

func (a *Assessment) exists(id string) *failure.Error {
	e := failure.New(failure.ResourceExists, "Azure already has this resource, and this object did not create it")
	if a.namedByID() && id != "" {
		e.Message += fmt.Sprintf(". To manage it, set %s to %q", externalName, a.Kind.ExternalName(id))
	}
	return e
}

func (a *Assessment) refuseOtherSubscription(id string) error {
	in, configured := kind.Segment(id, "subscriptions"), a.connection.ambient.Subscription
	if !a.Kind.UsesSubscription() || in == "" || strings.EqualFold(in, configured) {
		return nil
	}
	return failure.New(failure.ReplacementRefused, "the resource is in subscription %s, but spec.providerConfigRef now leads to subscription %s. Restore the reference or the ProviderConfig", in, configured)
}

// checkID refuses an ID that would send the identity's tokens or keys elsewhere.
func (a *Assessment) checkID(id string) error {
	if err := kind.CheckID(id); err != nil {
		return invalid(err)
	}
	c := a.connection
	if strings.Contains(id, "://") && c.accountIn(id) == "" && nameIn(id, "", c.ambient.VaultSuffix) == "" && nameIn(id, "", c.ambient.HSMSuffix) == "" {
		return failure.New(failure.InvalidSpec, "%q is not in a storage account or vault of the cloud %s", id, c.Identity.Environment.Name)
	}
	return nil
}
