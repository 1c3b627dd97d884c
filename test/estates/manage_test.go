package estates

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/estate"
	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// kindsAtOnce is the usual size of a sample, and bounds the CRDs and providers of a sandbox.
const kindsAtOnce = 40

// sample draws resources of as many kinds, with those of one member side by side.
func sample(results []*result, size int, seed uint64) (drawn []*result) {
	byKind := map[string][]*result{}
	for _, r := range results {
		byKind[r.kind.Resource] = append(byKind[r.kind.Resource], r)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, name := range slices.Sorted(maps.Keys(byKind)) {
		drawn = append(drawn, byKind[name][random.IntN(len(byKind[name]))])
	}
	random.Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	drawn = drawn[:min(size, len(drawn))]
	slices.SortStableFunc(drawn, func(a, b *result) int { return strings.Compare(a.kind.Member, b.kind.Member) })
	return drawn
}

// manage has the providers adopt imported resources. The cluster gets none of the Secrets that the import asks for.
func manage(t *testing.T, e *estate.Estate, objects []*unstructured.Unstructured) {
	t.Helper()
	server := estate.NewServer(e)
	box, err := sandbox.Start(t.Context(), sandbox.Options{
		Members: sandbox.MembersOf(objects), Simulator: simulator.Options{Intercept: server.Intercept},
		WithoutCRDs: lifecycle.UnusedCRDs(func(gk schema.GroupKind) bool {
			return slices.ContainsFunc(objects, func(o *unstructured.Unstructured) bool { return o.GroupVersionKind().GroupKind() == gk })
		}),
	})
	must(t, err)
	defer box.Close()
	credentials, err := server.Furnish(box.Azure)
	must(t, err)
	// The recordings have the hosts of the public cloud.
	_, err = box.ApplyYAML(t.Context(), `
{apiVersion: v1, kind: Secret, metadata: {name: estate, namespace: default}, stringData: {json: '`+values.Format(credentials)+`'}}
---
apiVersion: azure.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata: {name: default}
spec: {credentials: {source: Secret, secretRef: {namespace: default, name: estate, key: json}}}`)
	must(t, err)
	parsed, err := manifest.Parse("import", strings.NewReader(asList(objects)))
	must(t, err)
	target := lifecycle.Sandbox(box)
	target.Patience = time.Minute
	if err := lifecycle.Adopt(t.Context(), target, parsed, t.Output()); err != nil {
		t.Error(err)
	}
}
