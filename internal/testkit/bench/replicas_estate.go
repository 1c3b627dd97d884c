package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// adoptEstate brings all objects to Ready. Then it starts the family's provider, which watches a usage record of each.
func (r *rig) adoptEstate(ctx context.Context, pods []*sandbox.Provider) (a adoption, _ error) {
	if err := r.putEstate(ctx); err != nil {
		return a, err
	}
	r.progress("creating %d of %s", r.Objects, cheapKind.Kind)
	a.providers = make([]usage, len(pods))
	used := map[int]*usage{r.APIServerPID: &a.apiServer}
	for i, p := range pods {
		used[p.PID()] = &a.providers[i]
	}
	start := time.Now()
	if err := duringEach(used, func() error {
		if err := r.create(ctx, r.Objects, cheapObject); err != nil {
			return err
		}
		return r.untilAllReady(ctx, pods)
	}); err != nil {
		return a, err
	}
	a.time = time.Since(start)
	_, err := r.launch(ctx, family.Root)
	return a, err
}

// placeOf returns the subscription, group and name of the ith resource.
func placeOf(i int) (subscription, group, name string) {
	return fmt.Sprintf("50b50000-0000-4000-8000-1%011d", i/perSubscription), fmt.Sprint("group", i/perGroup), fmt.Sprintf("bench%06d", i)
}

// putEstate makes the resources for the objects to adopt, and a configuration for each subscription.
func (r *rig) putEstate(ctx context.Context) error {
	credentials := r.Azure.Credentials()
	principal := simulator.Principal{ClientID: credentials.ClientID, Secret: credentials.ClientSecret, Subscriptions: []string{credentials.SubscriptionID}}
	for i := 0; i < r.Objects; i += perSubscription {
		subscription, _, _ := placeOf(i)
		principal.Subscriptions = append(principal.Subscriptions, subscription)
	}
	r.Azure.AddPrincipal(principal)
	for _, subscription := range principal.Subscriptions[1:] {
		if _, err := r.ApplyYAML(ctx, fmt.Sprintf(`{apiVersion: %s, kind: ClusterProviderConfig, metadata: {name: %q},
  spec: {subscriptionID: %[2]q, credentials: {source: Secret, secretRef: {namespace: %s, name: %s, key: %s}}}}`,
			groupKind.GroupVersion(), subscription, sandbox.SecretNamespace, sandbox.SecretName, sandbox.SecretKey)); err != nil {
			return err
		}
	}
	for i := range r.Objects {
		subscription, group, name := placeOf(i)
		group, body := "/subscriptions/"+subscription+"/resourceGroups/"+group, map[string]any{"location": "westeurope"}
		if err := errors.Join(r.Azure.Put(group, body), r.Azure.Put(group+"/providers/Microsoft.Network/applicationSecurityGroups/"+name, body)); err != nil {
			return err
		}
	}
	return nil
}

func cheapObject(i int) *unstructured.Unstructured {
	subscription, group, name := placeOf(i)
	u := newObject(cheapKind, name, map[string]any{"spec": map[string]any{
		"forProvider":       map[string]any{"location": "westeurope", "resourceGroupName": group},
		"providerConfigRef": map[string]any{"kind": "ClusterProviderConfig", "name": subscription},
	}})
	meta.SetExternalName(u, name)
	return u
}
