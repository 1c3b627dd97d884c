package credentials

import (
	"testing"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestAuthorityHostSelectsTheCloud(t *testing.T) {
	for _, tc := range []struct {
		reason, authorityHost, environment string
		// want is the cloud's name, or empty for a refusal.
		want string
	}{
		{"With no hint the cloud is the public one.", "", "", "Public"},
		{"The webhook ends the URL with a slash.", "https://login.microsoftonline.com/", "", "Public"},
		{"Letter case does not matter.", "https://Login.ChinaCloudAPI.cn", "", "China"},
		{"Nor does the scheme have to be there.", "login.microsoftonline.us", "", "USGovernment"},
		{"Another cloud's token must not go to the public one.", "https://login.sovereign.test/", "", ""},
		{"The spec wins over an unknown host.", "https://login.sovereign.test/", "china", "China"},
		{"The spec wins over a known host.", "https://login.microsoftonline.us/", "public", "Public"},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			t.Setenv("AZURE_AUTHORITY_HOST", tc.authorityHost)
			f := newFixture(t, Options{})
			spec := f.pod(providerconfig.SourceOIDCTokenFile, f.azure.AddPrincipal(simulator.Principal{FederatedToken: "projected"}), f.file("projected"))
			spec.Environment = tc.environment
			id, err := f.try(owner, spec)
			if tc.want == "" {
				if sent := f.azure.Counts().TokenRequests; sent > 0 {
					t.Errorf("the federated token was sent %d times", sent)
				}
				wantError(t, err, "AZURE_AUTHORITY_HOST names no known cloud: set spec.environment or spec.metadataHost")
			} else if must(t, err); id.Environment.Name != tc.want {
				t.Errorf("the cloud is %s, want %s", id.Environment.Name, tc.want)
			}
		})
	}
}
