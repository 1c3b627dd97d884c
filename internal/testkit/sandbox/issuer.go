package sandbox

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/client-go/discovery"
)

// Issuer returns the issuer of the cluster's ServiceAccount tokens, which a federated credential names.
func (c *Cluster) Issuer(ctx context.Context) (string, error) {
	server, err := discovery.NewDiscoveryClientForConfig(c.Config)
	if err != nil {
		return "", err
	}
	document, err := server.RESTClient().Get().AbsPath("/.well-known/openid-configuration").DoRaw(ctx)
	if err != nil {
		return "", fmt.Errorf("cannot read the cluster's OpenID configuration: %w", err)
	}
	var configuration struct{ Issuer string }
	err = json.Unmarshal(document, &configuration)
	return configuration.Issuer, err
}
