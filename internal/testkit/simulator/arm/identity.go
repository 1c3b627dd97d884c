package arm

import (
	"strings"

	"github.com/google/uuid"
)

// settleIdentity gives a resource's managed identities their principals.
func (w *Write) settleIdentity() {
	identity := w.Body.Object("identity")
	if identity == nil {
		return
	}
	kind := strings.ToLower(identity.Text("type"))
	identity.Delete("principalId", "tenantId")
	if strings.Contains(kind, "systemassigned") {
		w.Keep("identity.principalId", uuid.NewString())
		w.Keep("identity.tenantId", w.Caller.TenantID)
	}
	if !strings.Contains(kind, "userassigned") {
		identity.Delete("userAssignedIdentities")
	}
	assigned := identity.Object("userAssignedIdentities")
	for id := range assigned {
		if r := w.Store.Get(ParseID(id)); r != nil {
			assigned[id] = map[string]any{"principalId": r.Body.Get("properties.principalId"), "clientId": r.Body.Get("properties.clientId")}
		}
	}
}
