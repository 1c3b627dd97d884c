package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

// The scope /providers/Microsoft.Marketplace names no resource, so its roles and assignments parse as types of their own.
const (
	marketplaceScope = "/providers/Microsoft.Marketplace"
	inMarketplace    = "Microsoft.Marketplace/providers/"
)

func marketplaceRoles() arm.Provider {
	return arm.Provider{
		Types: []arm.Type{{
			Name: inMarketplace + "roleAssignments", Stateless: true, Update: created, Delete: withBody,
			Missing: missingAssignment,
			Prepare: func(w *arm.Write) *arm.Error {
				err := prepareRoleAssignment(w)
				w.Body.Set("properties.scope", marketplaceScope)
				return err
			},
			Render: func(_ *arm.Store, _ *arm.Resource, body arm.Object) { body["type"] = roleAssignmentType },
		}},
		Routes: map[string]arm.Handler{
			"GET " + inMarketplace + "roleDefinitions":   listRoles,
			"GET " + inMarketplace + "roleDefinitions/*": getRole,
		},
	}
}
