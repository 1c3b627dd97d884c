package sandbox

import (
	"context"
	"encoding/base64"
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// Where the default configurations read their credentials.
const (
	SecretNamespace = "crossplane-system"
	SecretName      = "azure-credentials"
	SecretKey       = "credentials"
)

// Configure points the ProviderConfig and the ClusterProviderConfig named
// "default" at a simulator. Their CRDs must be installed.
func (c *Cluster) Configure(ctx context.Context, azure *simulator.Simulator) error {
	credentials, err := json.Marshal(azure.Credentials())
	if err != nil {
		return err
	}
	secret := newObject("v1", "Secret", SecretName)
	secret.SetNamespace(SecretNamespace)
	secret.Object["data"] = map[string]any{SecretKey: base64.StdEncoding.EncodeToString(credentials)}

	config := newObject(family.Group(family.Root, false)+"/v1beta1", "ProviderConfig", "default")
	clusterConfig := newObject(family.Group(family.Root, true)+"/v1beta1", "ClusterProviderConfig", "default")
	spec := map[string]any{
		"metadataHost": azure.Host(),
		"credentials": map[string]any{
			"source":    "Secret",
			"secretRef": map[string]any{"namespace": SecretNamespace, "name": SecretName, "key": SecretKey},
		},
	}
	config.Object["spec"], clusterConfig.Object["spec"] = spec, spec
	return c.Apply(ctx, newObject("v1", "Namespace", SecretNamespace), secret, config, clusterConfig)
}

func newObject(apiVersion, kind, name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"name": name},
	}}
}
