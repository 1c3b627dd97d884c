package reconcile

import (
	"errors"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

const externalName = kind.ExternalName

// generated is the namespace of the UUIDs that stand in for azurerm's random ones.
var generated = uuid.NewSHA1(uuid.NameSpaceDNS, []byte(family.Domain))

// recall reads what the object remembers, and what it says about adopting.
func (a *Assessment) recall() (err error) {
	if a.recalled, err = ownership.Recall(a.Kind, a.Object, a.Policy); err != nil {
		return invalid(err)
	}
	a.Record = a.recalled.Record
	if a.Record.Name == "" && !a.namedByID() {
		a.rename(a.Object.GetName())
	}
	if a.ExternalName = a.Record.Name; a.recalled.Former == nil {
		a.known = a.Kind.FromStatus(a.Object.AtProvider())
	}
	var config providerconfig.Adoption
	if identity := a.connection.Identity; identity != nil {
		config = identity.Spec.Adoption
	}
	a.settings, err = ownership.SettingsOf(a.Object.GetAnnotations(), config)
	return err
}

// followRename is for a changed external name. It points the object at another
// resource, of which nothing is known, unless it is another spelling of the same.
func (a *Assessment) followRename() {
	former := a.recalled.Former
	if former == nil || former.ID == "" {
		return
	}
	if id, err := a.namedID(); err != nil || !a.Kind.SameResource(id, former.ID) {
		a.Repointed = err == nil
		return
	}
	a.Record, a.known = *former, a.Kind.FromStatus(a.Object.AtProvider())
	a.Record.Name, a.Record.Filled = a.ExternalName, false
	a.recalled.Record = a.Record
}

// rename gives the object an external name that its user did not choose.
func (a *Assessment) rename(name string) {
	a.ExternalName, a.Record = name, renamed(a.Record, name)
}

func renamed(r record.Record, name string) record.Record {
	if r.Name != name {
		r.Name, r.Filled = name, true
	}
	return r
}

// named reports whether the user has pointed the object at its resource.
func (a *Assessment) named() bool { return a.Record.Name != "" && !a.Record.Filled }

// forget drops all that is known of the resource, once it turns out to be another.
func (a *Assessment) forget() {
	a.Record, a.known, a.secretDigests = a.Record.WithoutResource(), nil, nil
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
