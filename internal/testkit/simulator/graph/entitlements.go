package graph

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

// These are the paths and properties of /beta. Those of /v1.0 differ, and are not served.
const (
	catalogs       = "identityGovernance/entitlementManagement/accessPackageCatalogs"
	accessPackages = "identityGovernance/entitlementManagement/accessPackages"
)

func entitlementRows() []*collection {
	return []*collection{{
		path: catalogs, kind: "accessPackageCatalog", created: "createdDateTime", modified: "modifiedDateTime",
		required: []string{"displayName"},
		defaults: withNulls(`{"catalogType": "UserManaged", "catalogStatus": "Published", "isExternallyVisible": false}`, "description"),
		guard: func(c *call, catalog *object) *arm.Error {
			if c.with(accessPackages, "catalogId", catalog.id) != nil {
				return badRequest("A catalog that has access packages cannot be deleted.")
			}
			return nil
		},
	}, {
		path: accessPackages, kind: "accessPackage", created: "createdDateTime", modified: "modifiedDateTime",
		required: []string{"displayName"}, immutable: []string{"catalogId"}, readOnly: []string{"accessPackageCatalog"},
		defaults: withNulls(`{"isHidden": false, "isRoleScopesVisible": false}`, "description"),
		prepare:  prepareAccessPackage,
	}}
}

// prepareAccessPackage finds the catalog, which a create names by its ID or through the relationship.
func prepareAccessPackage(w *write) *arm.Error {
	w.body.Default("catalogId", w.sent.Text("accessPackageCatalog.id"))
	id := w.body.Text("catalogId")
	catalog := w.get(catalogs, id)
	switch {
	case id == "":
		return badRequest("An access package needs a catalog.")
	case !w.visible(catalog):
		return notFound(id)
	}
	w.object.needs = []*object{catalog}
	return nil
}
