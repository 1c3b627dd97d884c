package credentials

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"software.sslmate.com/src/go-pkcs12"

	clusterv1beta1 "github.com/providerazure/provider-azure/apis/cluster/v1beta1"
	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

var (
	owner  = configuration.Ref{Kind: providerconfig.KindProviderConfig, Name: "default"}
	shared = configuration.Ref{Namespaced: true, Kind: providerconfig.KindClusterProviderConfig, Name: "default"}
	tenant = configuration.Ref{Namespaced: true, Kind: providerconfig.KindProviderConfig, Namespace: "team", Name: "default"}
)

// A fixture is a Resolver whose every request goes to a simulator.
type fixture struct {
	*Resolver

	t       *testing.T
	azure   *simulator.Simulator
	configs client.Client
	stored  storedSecrets
}

// storedSecrets holds the one value of each Secret.
type storedSecrets map[types.NamespacedName]string

func (s storedSecrets) Get(_ context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	value, found := s[key]
	if !found {
		return nil, apierrors.NewNotFound(corev1.Resource("secrets"), key.Name)
	}
	return &corev1.Secret{Data: map[string][]byte{"json": []byte(value)}}, nil
}

func newFixture(t *testing.T, o Options) *fixture {
	t.Helper()
	azure, err := simulator.Start(simulator.Options{Dir: t.TempDir(), Strict: true})
	must(t, err)
	t.Cleanup(azure.Close)
	scheme := runtime.NewScheme()
	must(t, clusterv1beta1.AddToScheme(scheme))
	must(t, namespacedv1beta1.AddToScheme(scheme))
	f := &fixture{t: t, azure: azure, configs: fake.NewClientBuilder().WithScheme(scheme).Build(), stored: storedSecrets{}}
	f.Resolver = NewResolver(f.configs, f.stored, nil, azure.HTTPClient().Transport, o)
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got the error %v, want one that says %q", err, part)
	}
}

func toJSON[T any](v T) string {
	data, _ := json.Marshal(v)
	return string(data)
}

// secret stores a document, and returns a spec that names it.
func (f *fixture) secret(namespace, document string) providerconfig.Spec {
	f.stored[types.NamespacedName{Namespace: namespace, Name: "azure"}] = document
	return providerconfig.Spec{Credentials: providerconfig.Credentials{
		Source: providerconfig.SourceSecret, SecretRef: &providerconfig.SecretKeySelector{Namespace: namespace, Name: "azure", Key: "json"},
	}}
}

func (f *fixture) file(content string) string {
	path := filepath.Join(f.t.TempDir(), "file")
	must(f.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func fromFile(path string) providerconfig.Spec {
	return providerconfig.Spec{Credentials: providerconfig.Credentials{Source: providerconfig.SourceFilesystem, Fs: &xpv2.FsSelector{Path: path}}}
}

// pod returns the spec of a source that has no document. It always names the
// simulator's managed identity endpoint.
func (f *fixture) pod(source providerconfig.Source, c simulator.Credentials, tokenFile string) providerconfig.Spec {
	return providerconfig.Spec{
		Credentials: providerconfig.Credentials{Source: source}, MSIEndpoint: f.azure.MSIEndpoint(), OIDCTokenFilePath: tokenFile,
		ClientID: c.ClientID, TenantID: c.TenantID, SubscriptionID: c.SubscriptionID,
	}
}

// certificate adds a principal, and returns a document with its certificate.
func (f *fixture) certificate() entry {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(f.t, err)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key)
	must(f.t, err)
	certificate, err := x509.ParseCertificate(der)
	must(f.t, err)
	archive, err := pkcs12.Modern.Encode(key, certificate, nil, "open-sesame")
	must(f.t, err)
	c := f.azure.AddPrincipal(simulator.Principal{Certificate: certificate})
	return entry{
		ClientID: c.ClientID, TenantID: c.TenantID, SubscriptionID: c.SubscriptionID,
		Certificate: base64.StdEncoding.EncodeToString(archive), CertificatePassword: "open-sesame",
	}
}

// try writes a configuration and resolves it.
func (f *fixture) try(ref configuration.Ref, spec providerconfig.Spec) (*Identity, error) {
	f.t.Helper()
	config, err := ref.NewConfig()
	must(f.t, err)
	config.SetNamespace(ref.Namespace)
	config.SetName(ref.Name)
	_, err = controllerutil.CreateOrUpdate(f.t.Context(), f.configs, config, func() error { *config.GetSpec() = spec; return nil })
	must(f.t, err)
	return f.Resolve(f.t.Context(), ref)
}

func (f *fixture) signIn(ref configuration.Ref, spec providerconfig.Spec) *Identity {
	f.t.Helper()
	id, err := f.try(ref, spec)
	must(f.t, err)
	return id
}
