package standalone

import (
	"slices"
	"strings"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

var (
	schemas  = kindtest.Members{"parent": {Type: schema.TypeString, Optional: true, Computed: true}}
	declared = declare.Plugged{Resources: []declare.Declaration{
		declare.Resource("acme_team", declare.In("teams", "Team"), declare.TwoVersions(), declare.AssignedAfter(""), declare.Ref("parent", "acme_team")),
	}}
)

func TestTheCRDsAreAllUnderTheDomain(t *testing.T) {
	m, kinds, err := build("acme", "acme.example.com", declared, schemas)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := writeCRDs(&out, m, kinds); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, text := range strings.Split(out.String(), "---\n")[1:] {
		var c extv1.CustomResourceDefinition
		if err := yaml.UnmarshalStrict([]byte(text), &c); err != nil {
			t.Fatal(err)
		}
		names = append(names, c.Name)
	}
	if want := []string{
		"clusterproviderconfigs.acme.m.example.com", "providerconfigs.acme.m.example.com", "providerconfigusages.acme.m.example.com",
		"providerconfigs.acme.example.com", "providerconfigusages.acme.example.com", "teams.teams.acme.example.com", "teams.teams.acme.m.example.com",
	}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
	for text, wanted := range map[string]bool{
		"name: provider-acme": true, "deletionProtection": true, "- Filesystem": true,
		"Azure": false, "Entra": false, "azuread": false, "provider-azure": false, "tenantID": false, "OIDCTokenFile": false,
	} {
		if strings.Contains(out.String(), text) != wanted {
			t.Errorf("they have %q: %t", text, !wanted)
		}
	}
}

func TestTheFamilysDomainsAreRefused(t *testing.T) {
	for _, domain := range []string{family.Domain, family.EntraDomain} {
		if _, _, err := build("acme", domain, declared, schemas); err == nil {
			t.Errorf("%s is taken", domain)
		}
	}
}
