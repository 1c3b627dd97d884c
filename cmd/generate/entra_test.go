package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/generator"
	"github.com/providerazure/provider-azure/internal/model/declare"
)

func TestADeclarationMustFitThePlugin(t *testing.T) {
	in, err := input(t.Context())
	must(t, err)
	in.Family.Rules, in.Family.Owners, in.Family.Resources, in.Family.LeftOut = nil, nil, nil, nil
	declared := in.Family.Entra.Resources
	for reason, c := range map[string]struct {
		option declare.Option
		says   string
	}{
		"an injected name": {declare.Name("/applications/{name}"), `its external name would be injected as "name", but the resource has no such argument`},
		"any other field":  {declare.NotReturned("colour"), `names the field "colour", which the resource does not have`},
		"no declaration":   {nil, "azuread_application_registration is not declared"},
	} {
		in.Family.Entra.Resources = slices.DeleteFunc(slices.Clone(declared), func(d declare.Declaration) bool { return d.Resource == "azuread_application_registration" })
		if c.option != nil {
			in.Family.Entra.Resources = append(in.Family.Entra.Resources, declare.Resource("azuread_application_registration", declare.In("applications", "Registration"), declare.AssignedID(), c.option))
		}
		if _, err := generator.Generate(in); err == nil || !strings.Contains(err.Error(), c.says) || (c.option != nil && !strings.Contains(err.Error(), "entra_test.go:")) {
			t.Errorf("%s: got %v, want an error that names the declaration's place and says %q", reason, err, c.says)
		}
	}
}
