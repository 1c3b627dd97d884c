package credentials

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/apis/providerconfig"
)

const (
	defaultTokenFile   = "/var/run/secrets/azure/tokens/azure-identity-token" //nolint:gosec // A path.
	upboundTokenFile   = "/var/run/secrets/upbound.io/provider/token"         //nolint:gosec // A path.
	defaultMSIEndpoint = "http://169.254.169.254/metadata/identity/oauth2/token"
)

// idPattern admits GUIDs and a tenant's domain name, and nothing that has a
// meaning in a URL.
var idPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{0,252}$`)

// A principal is who signs in, and with what.
type principal struct {
	subscriptionID, tenantID, clientID string

	// Exactly one proof is set, with its password if it has one.
	secret                string
	certificate, password string
	tokenFile             string
	account               *serviceAccount
	msiEndpoint           string
	method                *method

	// authorityHost is the pod's hint at its cloud.
	authorityHost string
}

// An idReader normalises IDs, and keeps the first fault.
type idReader struct {
	audience Audience
	err      error
}

// subscription is required for an audience that has subscriptions, and else ignored.
func (r *idReader) subscription(where string, values ...string) string {
	if r.audience != ResourceManager {
		return ""
	}
	return r.required(where, values...)
}

// required returns the first of the values that is set. The fault names where
// to set it, and never quotes a value, which may be a misplaced secret.
func (r *idReader) required(where string, values ...string) string {
	id := r.optional(where, values...)
	if id == "" {
		r.err = cmp.Or(r.err, fmt.Errorf("%s must be set", where))
	}
	return id
}

func (r *idReader) optional(where string, values ...string) string {
	id := strings.ToLower(strings.TrimSpace(cmp.Or(values...)))
	if id != "" && !idPattern.MatchString(id) {
		r.err = cmp.Or(r.err, fmt.Errorf("%s is not a valid ID", where))
	}
	return id
}

func servicePrincipals(entries []entry, spec *providerconfig.Spec, audience Audience) ([]principal, error) {
	principals := make([]principal, len(entries))
	for i, e := range entries {
		ids := idReader{audience: audience}
		p := principal{
			clientID:       ids.required("clientId or spec.clientID", spec.ClientID, e.ClientID),
			tenantID:       ids.required("tenantId or spec.tenantID", spec.TenantID, e.TenantID),
			subscriptionID: ids.subscription("subscriptionId or spec.subscriptionID", spec.SubscriptionID, e.SubscriptionID),
		}
		if e.Certificate != "" {
			p.certificate, p.password = e.Certificate, e.CertificatePassword
		} else {
			p.secret = e.ClientSecret
		}
		principals[i] = p

		err := ids.err
		switch {
		case err != nil:
		case p.certificate == "" && p.secret == "":
			err = errors.New("clientSecret or clientCertificate must be set")
		case p.subscriptionID != principals[0].subscriptionID:
			err = errors.New("subscriptionId differs from the first entry's, so resources would move between subscriptions")
		case audience == Graph && p.tenantID != principals[0].tenantID:
			err = errors.New("tenantId differs from the first entry's, so resources would move between directories")
		}
		if err != nil {
			return nil, inList(err, i, len(entries))
		}
	}
	return principals, nil
}

// inList says which entry an error is about, if there are several.
func inList(err error, index, length int) error {
	if length == 1 {
		return err
	}
	return fmt.Errorf("entry %d of %d: %w", index+1, length, err)
}

// workloadIdentity fills what the spec leaves out from the variables that
// Azure's workload identity webhook gives the pod.
func workloadIdentity(spec *providerconfig.Spec, audience Audience) ([]principal, error) {
	ids := idReader{audience: audience}
	if spec.Credentials.Source == providerconfig.SourceUpbound {
		p := principal{
			clientID:       ids.required("spec.clientID", spec.ClientID),
			tenantID:       ids.required("spec.tenantID", spec.TenantID),
			subscriptionID: ids.subscription("spec.subscriptionID", spec.SubscriptionID),
			tokenFile:      upboundTokenFile,
		}
		return []principal{p}, ids.err
	}
	p := principal{
		clientID:       ids.required("spec.clientID or the pod's AZURE_CLIENT_ID", spec.ClientID, os.Getenv("AZURE_CLIENT_ID")),
		tenantID:       ids.required("spec.tenantID or the pod's AZURE_TENANT_ID", spec.TenantID, os.Getenv("AZURE_TENANT_ID")),
		subscriptionID: ids.subscription("spec.subscriptionID or the pod's AZURE_SUBSCRIPTION_ID", spec.SubscriptionID, os.Getenv("AZURE_SUBSCRIPTION_ID")),
		tokenFile:      cmp.Or(spec.OIDCTokenFilePath, os.Getenv("AZURE_FEDERATED_TOKEN_FILE"), defaultTokenFile),
		authorityHost:  os.Getenv("AZURE_AUTHORITY_HOST"),
	}
	return []principal{p}, ids.err
}

func managedIdentity(spec *providerconfig.Spec, audience Audience) ([]principal, error) {
	ids := idReader{audience: audience}
	p := principal{
		clientID:       ids.optional("spec.clientID", spec.ClientID),
		tenantID:       ids.optional("spec.tenantID", spec.TenantID),
		subscriptionID: ids.subscription("spec.subscriptionID", spec.SubscriptionID),
		msiEndpoint:    cmp.Or(spec.MSIEndpoint, defaultMSIEndpoint),
	}
	if spec.Credentials.Source == providerconfig.SourceUserAssignedManagedIdentity && p.clientID == "" {
		return nil, errors.New("spec.clientID must name the user-assigned identity")
	}
	if u, err := url.Parse(p.msiEndpoint); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("spec.msiEndpoint must be an http or https URL")
	}
	return []principal{p}, ids.err
}
