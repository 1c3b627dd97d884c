package plugged

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

const domain = "acme.example.com"

// schemas has a team, which has no "name", its members, and a hook whose token is not marked.
type schemas struct{}

func (schemas) Schema(_ kind.Entry, d declare.Declaration) (schema.Resource, error) {
	text := func() *schema.Field { return &schema.Field{Type: schema.TypeString, Optional: true} }
	members := map[string]schema.Members{
		"acme_team": {
			"display_name": text(), "members": {Type: schema.TypeSet, Optional: true, Item: text()},
			"serial": {Type: schema.TypeString, Computed: true}, "password": {Type: schema.TypeString, Optional: true, Sensitive: true},
		},
		"acme_member": {"team_id": text(), "user": text()},
		"acme_hook":   {"api_token": text()},
	}[d.Resource]
	if members == nil {
		return schema.Resource{}, errors.New("there is no such resource; remove it")
	}
	return schema.Resource{Members: members}, nil
}

func team(options ...declare.Option) declare.Declaration {
	return declare.Resource("acme_team", declare.In("teams", "Team"), declare.All(options...))
}

func member(options ...declare.Option) declare.Declaration {
	return declare.Resource("acme_member", declare.In("teams", "Member"), declare.FullID("{team_id*}/members/{user}"), declare.All(options...))
}

var assigned = declare.AssignedAfter("/teams/")

type all = []declare.Declaration

func TestAMemberBuildsTheSameKindsAgain(t *testing.T) {
	m, kinds, err := Build("acme", domain, declare.Plugged{Resources: all{
		team(assigned, declare.TwoVersions(), declare.LookFor("a team named {display_name}")),
		member(declare.Ref("team_id", "acme_team"), declare.InlineIn("acme_team", "members", "=user")),
	}}, schemas{})
	if err != nil {
		t.Fatal(err)
	}
	again, err := m.Build(schemas{})
	if err != nil || m.Domain() != domain || m.Package() != "provider-acme" {
		t.Fatalf("got the domain %s, the package %s and %v", m.Domain(), m.Package(), err)
	}
	for _, ks := range [][]*kind.Kind{kinds, again} {
		parent, child := ks[0], ks[1]
		for fact, holds := range map[string]bool{
			"its cluster version": parent.GVK(false).GroupVersion().String() == "teams.acme.example.com/v1beta2" && parent.Plural == "teams",
			"its namespaced one":  parent.GVK(true).GroupVersion().String() == "teams.acme.m.example.com/v1beta1",
			"a reference's kind":  child.Fields.Find("team_id").Ref.Kind == "Team",
			"the pair":            len(parent.Declared.Children()) == 1 && child.Declared.Parents()[0].Under == "teams",
		} {
			if !holds {
				t.Errorf("it lacks %s", fact)
			}
		}
	}
}

func TestAMistakeNamesItsFileAndItsFix(t *testing.T) {
	place := regexp.MustCompile(`^generator/plugged/plugged_test\.go:\d+: acme_\w+: `)
	for reason, tc := range map[string]struct {
		declared     all
		mistake, fix string
	}{
		"an injected name":         {all{team(declare.Name("/teams/{name}"))}, `injected as "name", but the resource has no such argument`, "NameIn with the right argument"},
		"one in an attribute":      {all{team(declare.NameIn("serial", "{serial}"))}, `injected as "serial"`, "NameIn"},
		"a reference's field":      {all{team(assigned), member(declare.Ref("group_id", "acme_team"))}, `a reference names the field "group_id"`, "use one of id, team_id, user"},
		"a reference's target":     {all{member(declare.Ref("team_id", "acme_team"))}, "points at acme_team", "ship it"},
		"what a reference reads":   {all{team(assigned), member(declare.Ref("team_id", "acme_team", declare.Reads("name")))}, `reads "name"`, "read one of its attributes"},
		"a secret that it reads":   {all{team(assigned), member(declare.Ref("team_id", "acme_team", declare.Reads("password")))}, `reads "password"`, "ReadID"},
		"a template's field":       {all{team(declare.FullID("/teams/{name}"))}, `the ID template /teams/{name} names the field "name"`, "use one of display_name"},
		"an attribute in one":      {all{team(declare.FullID("/teams/{serial}"))}, `names "serial", which is no argument`, "AssignedAfter"},
		"a subscription in one":    {all{team(declare.FullID("/{$subscription}/{display_name}"))}, `names "$subscription"`, "name one that it has"},
		"a secret in one":          {all{team(declare.FullID("/teams/{password}"))}, "is sensitive", "name another argument"},
		"no template":              {all{team(declare.NameIn("display_name"))}, "no template gives the ID", "add one"},
		"a clue's field":           {all{team(assigned, declare.LookFor("named {name}"))}, `LookFor names the field "name"`, "use one of display_name"},
		"a manifest's name in one": {all{team(assigned, declare.LookFor("named {displayName}"))}, `LookFor names "displayName"`, "name one that it has"},
		"a secret in a clue":       {all{team(assigned, declare.LookFor("with {password}"))}, "is sensitive", "name another argument"},
		"a lookup by an attribute": {all{team(assigned, declare.FoundBy(nil, "serial"))}, `FoundBy names "serial"`, "name one that it has"},
		"no external name":         {all{team()}, "its external name is not declared", "add Name"},
		"no place in the API":      {all{declare.Resource("acme_team", assigned)}, "it needs In(service, kind)", "lower-case"},
		"a kind twice":             {all{team(assigned), member(declare.In("teams", "Team"))}, "the declaration of acme_team", "rename one"},
		"an unknown resource":      {all{declare.Resource("acme_teem", declare.In("teams", "Team"))}, "no such resource", "remove it"},
		"an unmarked credential":   {all{declare.Resource("acme_hook", declare.In("teams", "Hook"), assigned)}, "acme does not mark it", `Sensitive("api_token")`},
		"a parent that is missing": {all{member(declare.InlineIn("acme_team", "members"))}, "acme_team can't be its parent", "remove the declaration"},
		"a parent's field":         {all{team(assigned), member(declare.InlineIn("acme_team", "users"))}, `no argument "users"`, "name one that it has"},
	} {
		_, _, err := Build("acme", domain, declare.Plugged{Resources: tc.declared}, schemas{})
		if err == nil || !place.MatchString(err.Error()) || !strings.Contains(err.Error(), tc.mistake) || !strings.Contains(err.Error(), tc.fix) {
			t.Errorf("%s: got %v", reason, err)
		}
	}
}

func TestEveryDeclarationsMistakeIsListed(t *testing.T) {
	_, _, err := Build("acme", domain, declare.Plugged{Resources: all{team(), member(declare.Ref("group_id", "acme_team"))}}, schemas{})
	if err == nil || strings.Count(err.Error(), "plugged_test.go") != 2 {
		t.Errorf("got %v", err)
	}
}

func TestMistakesOfAWholeMember(t *testing.T) {
	one := declare.Plugged{Resources: all{team(assigned)}}
	for reason, tc := range map[string]struct {
		domain string
		of     declare.Plugged
		want   string
	}{
		"a short domain":         {"example.com", one, "three lower-case labels"},
		"a long one":             {"a.b.example.com", one, "three lower-case labels"},
		"a namespaced one":       {"m.example.com", one, "three lower-case labels"},
		"one with capitals":      {"Acme.example.com", one, "three lower-case labels"},
		"no resource":            {domain, declare.Plugged{}, "no resource is declared"},
		"a convention for Azure": {domain, declare.Plugged{Resources: one.Resources, Conventions: declare.Conventions{Homes: []declare.Home{{}}}}, "a Home"},
	} {
		if _, _, err := Build("acme", tc.domain, tc.of, schemas{}); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v", reason, err)
		}
	}
}
