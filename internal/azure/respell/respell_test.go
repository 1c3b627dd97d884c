package respell

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	group   = "/subscriptions/s/resourceGroups/Shop"
	network = group + "/providers/Microsoft.Network/virtualNetworks/Main"
	vault   = group + "/providers/Microsoft.KeyVault/vaults/Keys"
)

func TestID(t *testing.T) {
	for _, c := range []struct {
		why         string
		speller     Speller
		given, want string
	}{
		{"types get azurerm's spelling, and unknown names stay", Speller{},
			"/Subscriptions/s/resourcegroups/SHOP/Providers/microsoft.network/virtualnetworks/main/Subnets/a", "/subscriptions/s/resourceGroups/SHOP/providers/Microsoft.Network/virtualNetworks/main/subnets/a"},
		{"names follow the resource's own ID", For(network, nil, nil), strings.ToLower(network) + "/subnets/a", network + "/subnets/a"},
		{"and either part of a composite one", For(vault+"|"+network, nil, nil), strings.ToUpper(network), network},
		{"and the IDs in the spec, before those that were read", For("", []string{vault}, []string{strings.ToUpper(vault)}), strings.ToLower(vault), vault},
		{"and a name in the spec", For(network, []string{"Web"}, nil), network + "/subnets/web", network + "/subnets/Web"},
		{"unless the spec has both spellings", For(network, []string{"Web", "web"}, nil), network + "/subnets/web", network + "/subnets/web"},
		{"a user's spelling of a type does not replace azurerm's", For("", []string{strings.ToLower(vault)}, nil), vault, strings.NewReplacer("Shop", "shop", "Keys", "keys").Replace(vault)},
		{"but does count for a type that azurerm lacks", For(group+"/providers/Acme.Farm/barnDoors/a", nil, nil), group + "/providers/acme.farm/barndoors/b", group + "/providers/Acme.Farm/barnDoors/b"},
		{"of azurerm's two spellings the object's counts", For(group+"/providers/Microsoft.Kusto/Clusters/a", nil, nil), group + "/providers/Microsoft.Kusto/clusters/a", group + "/providers/Microsoft.Kusto/Clusters/a"},
		{"a name that reads like a type is a name", Speller{}, "/subscriptions/s/resourcegroups/Providers", "/subscriptions/s/resourceGroups/Providers"},
		{"an extension's namespace is its own", Speller{}, strings.ToLower(vault) + "/providers/microsoft.authorization/roleassignments/a",
			"/subscriptions/s/resourceGroups/shop/providers/Microsoft.KeyVault/vaults/keys/providers/Microsoft.Authorization/roleAssignments/a"},
		{"what the user wrote in a document stays", For(vault, []string{`{"id": "` + strings.ToLower(vault) + `"}`}, nil), strings.ToLower(vault), strings.ToLower(vault)},
	} {
		if got := c.speller.id(c.given); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.why, got, c.want)
		}
	}
}

func TestReplyRespellsOnlyReferences(t *testing.T) {
	fill := strings.NewReplacer("OLD", strings.ToLower(vault), "NEW", vault, "ESCAPED", strings.ReplaceAll(strings.ToLower(vault), "/", `\/`)).Replace
	for _, c := range []struct{ why, given, want string }{
		{"IDs at any depth, and numbers whole", `{"id":"OLD","n":12345678901234567890,"p":{"scopes":["OLD"]}}`, `{"id":"NEW","n":12345678901234567890,"p":{"scopes":["NEW"]}}`},
		{"a property named after its target", `{"keyVault":"OLD","note":"OLD","vaults":["OLD"]}`, `{"keyVault":"NEW","note":"OLD","vaults":["NEW"]}`},
		{"the keys of identities", `{"userAssignedIdentities":{"OLD":{}}}`, `{"userAssignedIdentities":{"NEW":{}}}`},
		{"the items of a page", `{"value":[{"id":"OLD","value":{"id":"OLD"}}]}`, `{"value":[{"id":"NEW","value":{"id":"OLD"}}]}`},
		{"no document of the user's", `{"definition":{"id":"OLD"},"tags":{"ownerId":"OLD"}}`, `{"definition":{"id":"OLD"},"tags":{"ownerId":"OLD"}}`},
		{"nor one in a string", `{"id": "{\"id\": \"OLD\"}"}`, `{"id": "{\"id\": \"OLD\"}"}`},
		{"escaped slashes, after a byte order mark", "\ufeff" + `{"id":"ESCAPED"}`, `{"id":"NEW"}`},
		{"a body that is no JSON stays", `<a href="OLD">`, `<a href="OLD">`},
	} {
		if got := string(For(vault, nil, nil).Reply([]byte(fill(c.given)))); got != fill(c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.why, got, fill(c.want))
		}
	}
}

func TestAnySpellingOfAKnownIDIsRestored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		given := strings.Map(func(r rune) rune {
			if rapid.Bool().Draw(t, "upper") {
				return []rune(strings.ToUpper(string(r)))[0]
			}
			return []rune(strings.ToLower(string(r)))[0]
		}, network)
		if got := For(network, nil, nil).id(given); got != network {
			t.Fatalf("%s became %s", given, got)
		}
	})
}

func TestOnlyTheLetterCaseChanges(t *testing.T) {
	segment := rapid.SampledFrom([]string{"", "providers", "Providers", "resourcegroups", "microsoft.network", "SUBNETS", "Shop", "é", "a b"})
	rapid.Check(t, func(t *rapid.T) {
		id := "/subscriptions/" + strings.Join(rapid.SliceOfN(segment, 1, 9).Draw(t, "segments"), "/")
		body, _ := json.Marshal(map[string]string{"id": id})
		if got := For(network, []string{"SHOP"}, nil).Reply(body); !strings.EqualFold(string(got), string(body)) {
			t.Fatalf("%s became %s", body, got)
		}
	})
}
