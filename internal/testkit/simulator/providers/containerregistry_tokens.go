package providers

import (
	"cmp"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const tokenPasswordsPath = "properties.credentials.passwords"

func registryToken() arm.Type {
	return arm.Type{
		Name: registryType + "/tokens", Create: async, Update: async, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"status": "enabled", "credentials": {"passwords": []}}}`),
	}
}

// generateTokenPasswords renews the password that is named, or else both. Only its reply has their values.
func generateTokenPasswords(q *arm.Request, _ *arm.Resource) *arm.Reply {
	id := arm.ParseID(q.Input.Text("tokenId"))
	token := q.Store.Get(id)
	if token == nil {
		return q.Store.Missing(id).Reply()
	}
	var stored, told []arm.Object
	for _, name := range []string{"password1", "password2"} {
		if cmp.Or(q.Input.Text("name"), name) == name {
			password := pick(q.Input, "expiry")
			password["name"], password["creationTime"] = name, arm.Now()
			stored = append(stored, password.Clone())
			password["value"] = randomKey(39)
			told = append(told, password)
			continue
		}
		for _, password := range token.Body.Objects(tokenPasswordsPath) {
			if password["name"] == name {
				stored, told = append(stored, password), append(told, password)
			}
		}
	}
	token.Body.Set(tokenPasswordsPath, stored)
	return q.Done(arm.Object{"username": id.Name, "passwords": told})
}
