package authorization

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func TestFindGrant(t *testing.T) {
	list := func(path, _, filter string) ([]values.Block, error) {
		if strings.HasSuffix(path, "/roleDefinitions") && filter == "roleName eq 'Bob''s'" {
			return values.Blocks(kindtest.JSON(`{"id": "/roles/R", "properties": {"roleName": "Bob's"}}`)), nil
		}
		return values.Blocks(kindtest.JSON(`{"v": [
			{"name": "above", "properties": {"scope": "/s", "principalId": "p", "roleDefinitionId": "/s/roles/r"}},
			{"name": "other", "properties": {"scope": "/s/g", "principalId": "p", "roleDefinitionId": "/s/roles/x"}},
			{"name": "it", "properties": {"scope": "/S/G", "principalId": "P", "roleDefinitionId": "/s/roles/r"}}]}`)["v"]), nil
	}
	const it = "/s/g" + inAuthorization + "roleAssignments/it"
	for grant, want := range map[string]string{
		`"scope": "/s/g", "principal_id": "p", "role_definition_id": "/roles/r"`:  it,
		`"scope": "/s/g/", "principal_id": "p", "role_definition_name": "Bob's"`:  it,
		`"scope": "/s/g", "principal_id": "q", "role_definition_id": "/roles/r"`:  "",
		`"scope": "/s/h", "principal_id": "p", "role_definition_id": "/roles/r"`:  "",
		`"scope": "/s/g", "principal_id": "p", "role_definition_name": "Unknown"`: "",
	} {
		if got, err := findGrant(list, kindtest.JSON("{"+grant+"}")); got != want || err != nil {
			t.Errorf("%s: got %q, %v", grant, got, err)
		}
	}
}
