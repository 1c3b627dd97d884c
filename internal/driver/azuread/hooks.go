package azuread

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// The hooks that a declaration can name.
const (
	// goneWithParent is for a resource whose read fails if its parent is missing.
	goneWithParent = "gone-with-parent"
	// newGuestOnly keeps an invitation from taking over a user, whom its deletion would delete.
	newGuestOnly = "new-guest-only"
	// noApplicationFilter keeps an update from rewriting the conditions of a policy that has one which the plugin lacks.
	noApplicationFilter = "no-application-filter"
	// ownCertificateOnly keeps the deletion of a token signing certificate from removing another.
	ownCertificateOnly = "own-certificate-only"
)

var hooks = []string{goneWithParent, newGuestOnly, noApplicationFilter, ownCertificateOnly}

// A connection is the plugin's, with the hooks and a driver.Searcher.
type connection struct {
	driver.Connection
	graph
}

func hooked(t driver.Target, hook string) bool { return slices.Contains(t.Kind.Declared.Hooks, hook) }

func (c connection) Read(ctx context.Context, t driver.Target, prior driver.State) (driver.Observation, error) {
	o, err := c.Connection.Read(ctx, t, prior)
	if f := failure.From(err); f != nil && hooked(t, goneWithParent) && f.Reason == failure.AzureRefused && strings.HasPrefix(f.Message, notFound) {
		return o, nil
	}
	return o, err
}

func (c connection) Plan(ctx context.Context, p driver.Proposal) (driver.Plan, error) {
	plan, err := c.Connection.Plan(ctx, p)
	switch creates := p.Prior.Values == nil; {
	case err != nil:
	case creates && hooked(p.Target, newGuestOnly):
		err = c.vetGuest(ctx, values.String(p.Config, "user_email_address"))
	case len(plan.After) > 0 && hooked(p.Target, noApplicationFilter):
		err = c.vetPolicy(ctx, p.ID)
	}
	return plan, err
}

func (c connection) vetGuest(ctx context.Context, mail string) error {
	users, err := c.Search(ctx, "/users", "v1.0", declare.Equals("mail", mail))
	if len(users) == 0 {
		return err
	}
	return failure.New(failure.ResourceExists, "the directory already has the user %s with that address. An invitation would take it over, "+
		"and delete it with the object. Manage it as a User instead", values.String(users[0], "id"))
}

func (c connection) vetPolicy(ctx context.Context, id string) error {
	policies, err := c.Search(ctx, path.Dir(id), "v1.0", declare.Equals("id", path.Base(id)))
	if len(policies) == 0 || values.Get(policies[0], "conditions.applications.applicationFilter") == nil {
		return err
	}
	return failure.New(failure.InvalidSpec, "the policy has a filter for applications, which azuread 3.8 does not know, and an update might remove. Make the change in Entra")
}

// vetCertificate refuses a deletion unless it would hit its own certificate. The plugin removes
// the one that the principal's last other key belongs to.
func (c connection) vetCertificate(ctx context.Context, id string) error {
	parts := strings.Split(id, "/")
	principals, err := c.Search(ctx, "/servicePrincipals", "v1.0", declare.Equals("id", parts[0]))
	if err != nil {
		return err
	}
	var own, removed string
	for _, principal := range principals {
		for _, key := range values.Blocks(principal["keyCredentials"]) {
			if certificate := values.String(key, "customKeyIdentifier"); strings.EqualFold(values.String(key, "keyId"), parts[len(parts)-1]) {
				own = certificate
			} else {
				removed = certificate
			}
		}
	}
	if own != "" && strings.EqualFold(own, removed) {
		return nil
	}
	return failure.New(failure.DeletionBlocked, "azuread would remove another of the service principal's certificates in its place. "+
		"Remove it in Entra, or set the annotation %s to Keep", managed.OnDelete)
}
