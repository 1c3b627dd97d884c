package check

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/testkit/entrakinds"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const someID = "11111111-1111-4111-8111-111111111111"

var object = entrakinds.Object

func checked(t *testing.T, set kinds.Set, objects []manifest.Object) (Report, error) {
	t.Helper()
	return Of(t.Context(), admission.New(set), objects, nil, console.StartProgress(io.Discard, ""))
}

func application(name, more string) string {
	return object("applications", "Application", name, "{forProvider: {displayName: web, "+more+"}}")
}

func TestFindingsInEntrasKinds(t *testing.T) {
	set := entrakinds.WithPlugin(t)
	member := func(name, group string) string {
		return object("groups", "Member", name, "{forProvider: {"+group+", memberObjectId: "+someID+"}}")
	}
	user := func(name, principalName string) string {
		return object("users", "User", name, "{forProvider: {displayName: a, userPrincipalName: "+principalName+"}}")
	}
	principal := func(name string) string {
		return object("serviceprincipals", "Principal", name, "{forProvider: {clientIdRef: {name: "+name+"}}}")
	}
	inCluster := func(version, web string) string {
		return "{apiVersion: applications.azuread.upbound.io/" + version + ", kind: Application, metadata: {name: a}, spec: {forProvider: {displayName: a, web: " + web + "}}}\n"
	}
	// Each finding is "severity path: a part of its message".
	for reason, tc := range map[string]struct{ documents, want []string }{
		"a value that the plugin refuses": {[]string{application("a", "signInAudience: All")}, []string{"error spec.forProvider.signInAudience: AzureADMyOrg"}},
		"in the version with lists":       {[]string{inCluster("v1beta1", "[{homepageUrl: here}]")}, []string{"error spec.forProvider.web[0].homepageUrl: no host"}},
		"and in the one with objects":     {[]string{inCluster("v1beta2", "{homepageUrl: here}")}, []string{"error spec.forProvider.web.homepageUrl: no host"}},
		"beside a reference in one block": {
			[]string{application("a", "api: {knownClientApplicationsRefs: [{name: b}], requestedAccessTokenVersion: 3}")},
			[]string{"error spec.forProvider.api.requestedAccessTokenVersion: "},
		},
		"a conflict with a reference": {
			[]string{object("groups", "Group", "g", "{forProvider: {displayName: g, securityEnabled: true, membersRefs: [{name: u}], dynamicMembership: {enabled: true, rule: r}}}")},
			[]string{"error spec.forProvider.dynamicMembership: conflicts", "error spec.forProvider.members: conflicts"},
		},
		"a name is a display name": {[]string{application("a", "name: web")}, []string{"error spec.forProvider.name: did you mean displayName?"}},
		"a configuration":          {[]string{object("", "ProviderConfig", "p", "{credentials: {source: Magic}}")}, []string{"error spec.credentials.source: must be one of"}},
		"two objects with one ID":  {[]string{member("a", "groupObjectId: "+someID), member("b", "groupObjectId: "+someID)}, []string{"warning metadata: the same resource"}},
		"of two kinds, in two forms": {
			[]string{
				application("a, annotations: {crossplane.io/external-name: "+someID+"}", ""),
				object("applications", "Registration", "b, annotations: {crossplane.io/external-name: /applications/"+someID+"}", "{forProvider: {displayName: web}}"),
			},
			[]string{"warning metadata: the same resource"},
		},
		"or with what Graph keeps unique": {[]string{user("a", "a@example.com"), user("b", "A@example.com"), user("c", "c@example.com")}, []string{"warning metadata: User a at"}},
		"a display name is no identity":   {documents: []string{application("a", ""), application("b", "")}},
		"nor is a stand-in": {documents: []string{
			principal("a"), principal("b"), member("a", "groupObjectIdRef: {name: a}"), member("b", "groupObjectIdRef: {name: b}"),
		}},
	} {
		report, err := checked(t, set, entrakinds.Parse(t, tc.documents...))
		same := err == nil && len(report.Findings) == len(tc.want) && report.Notes == nil
		for i := 0; same && i < len(tc.want); i++ {
			f := report.Findings[i]
			place, part, _ := strings.Cut(tc.want[i], ": ")
			same = place == fmt.Sprint(f.Severity, " ", f.Path) && strings.Contains(f.Message, part)
		}
		if !same {
			t.Errorf("%s:\n got %+v, %v\nwant %q", reason, report, err, tc.want)
		}
	}
}

func TestEntrasExamplesHaveNoFindings(t *testing.T) {
	objects, err := manifest.Read(nil, "../../../examples/generated/azuread")
	if err != nil {
		t.Fatal(err)
	}
	if report, err := checked(t, entrakinds.WithPlugin(t), objects); err != nil || report.Checked == 0 || len(report.Findings) > 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestWithoutThePluginTheRestIsChecked(t *testing.T) {
	set := entrakinds.WithoutPlugin(t)
	report, err := checked(t, set, entrakinds.Parse(t, application("a", "signInAudience: All"), application("b", "nots: x")))
	if err != nil || len(report.Findings) != 1 || report.Findings[0].Path != "spec.forProvider.nots" ||
		len(report.Notes) != 1 || !strings.Contains(report.Notes[0], "not applied to 2 objects") {
		t.Errorf("got %+v, %v; want the unknown field, and one note", report, err)
	}
	observer := object("applications", "Application", "a, annotations: {crossplane.io/external-name: "+someID+"}", "{managementPolicies: [Observe], forProvider: {}}")
	report, err = checked(t, set, entrakinds.Parse(t, observer, object("", "ProviderConfig", "p", "{credentials: {source: Secret}}")))
	if err != nil || len(report.Findings)+len(report.Notes) > 0 {
		t.Errorf("got %+v, %v for objects that the plugin has no rules for", report, err)
	}
}

func TestAPluginsFailureIsNoFinding(t *testing.T) {
	report, err := checked(t, entrakinds.WithBrokenPlugin(t), entrakinds.Parse(t, application("a", "")))
	if err == nil || failure.From(err).Reason != failure.PluginFailed || len(report.Findings) > 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}
