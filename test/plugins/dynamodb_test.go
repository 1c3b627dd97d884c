package plugins

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

const (
	member    = "aws-dynamodb"
	secretKey = "not-a-real-secret"

	configuration = `
apiVersion: v1
kind: Secret
metadata: {name: aws, namespace: default}
stringData:
  credentials: '{"access_key": "test", "secret_key": "` + secretKey + `"}'
---
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: {name: default}
spec:
  credentials:
    source: Secret
    secretRef: {namespace: default, name: aws, key: credentials}
`
	created = `
apiVersion: dynamodb.aws.upbound.io/v1beta2
kind: Table
metadata: {name: orders}
spec:
  deletionPolicy: Orphan
  forProvider:
    region: eu-west-1
    billingMode: PAY_PER_REQUEST
    hashKey: customer
    rangeKey: placed
    attribute: [{name: customer, type: S}, {name: placed, type: "N"}]
    tags: {team: %s}
`
	observed = `
apiVersion: dynamodb.aws.upbound.io/v1beta2
kind: Table
metadata:
  name: observed
  annotations: {crossplane.io/external-name: orders}
spec:
  managementPolicies: [Observe]
  forProvider: {region: eu-west-1}
`
	// tenants has credentials with a setting that is not theirs to give.
	tenants = `
apiVersion: v1
kind: Secret
metadata: {name: tenant, namespace: default}
stringData:
  credentials: '{"access_key": "test", "secret_key": "` + secretKey + `", "shared_config_files": ["/dev/null"]}'
---
apiVersion: aws.m.upbound.io/v1beta1
kind: ProviderConfig
metadata: {name: tenant, namespace: default}
spec:
  credentials:
    source: Secret
    secretRef: {name: tenant, key: credentials}
---
apiVersion: dynamodb.aws.m.upbound.io/v1beta1
kind: Table
metadata: {name: orders, namespace: default}
spec:
  managementPolicies: [Observe]
  providerConfigRef: {kind: ProviderConfig, name: tenant}
  forProvider: {region: eu-west-1}
`
)

func TestATableIsObservedByItsRegionAndName(t *testing.T) {
	r := start(t)
	r.apply(configuration)
	table := r.apply(fmt.Sprintf(created, "a"))
	r.await(table, "be ready", isReady)
	r.apply(fmt.Sprintf(created, "b"))
	r.await(table, "have its new tag", func(o values.Block) bool { return isReady(o) && values.String(o, "status.atProvider.tags.team") == "b" })
	r.delete(table)
	if writes := r.writes(); !slices.Equal(writes, []string{"CreateTable", "TagResource"}) {
		t.Errorf("a create, an update and an orphaning have sent %q", writes)
	}

	observer := r.apply(observed)
	status := r.await(observer, "be ready", isReady)
	for field, want := range map[string]string{
		"hashKey": `"customer"`, "rangeKey": `"placed"`, "attribute": `[{"name":"customer","type":"S"},{"name":"placed","type":"N"}]`,
		"arn": `"arn:aws:dynamodb:eu-west-1:123456789012:table/orders"`,
	} {
		if got := values.Format(values.Get(status, "status.atProvider."+field)); got != want {
			t.Errorf("its %s is %s, want %s", field, got, want)
		}
	}
	r.delete(observer)
	if writes := r.writes(); writes != nil {
		t.Errorf("an observer has sent %q", writes)
	}

	r.await(r.apply(tenants), "refuse its credentials", func(o values.Block) bool {
		return condition(o, "Synced")["reason"] == "CredentialsUnavailable" && strings.Contains(values.String(condition(o, "Synced"), "message"), "no other key")
	})
	if strings.Contains(r.provider.Log(), secretKey) {
		t.Error("the log has the secret key")
	}
}

func condition(o values.Block, name string) values.Block {
	for _, c := range values.Blocks(values.Get(o, "status.conditions")) {
		if c["type"] == name {
			return c
		}
	}
	return nil
}

func isReady(o values.Block) bool {
	return condition(o, "Ready")["status"] == "True" && condition(o, "Synced")["status"] == "True"
}

type rig struct {
	*testing.T
	box      *sandbox.Sandbox
	provider *sandbox.Provider

	mu sync.Mutex
	// sent has the requests to moto that were not reads.
	sent []string
}

func start(t *testing.T) *rig {
	example, plugins, moto := os.Getenv("PLUGIN_EXAMPLE"), os.Getenv("PLUGIN_DIR"), os.Getenv("MOTO_SERVER")
	if example == "" || plugins == "" || moto == "" {
		t.Skip("run make test-plugin-example")
	}
	r, ctx := &rig{T: t}, t.Context()
	none := providerconfig.Spec{Credentials: providerconfig.Credentials{Source: providerconfig.SourceNone}}
	var err error
	r.box, err = sandbox.Start(ctx, sandbox.Options{NoProviders: true, Cloud: &sandbox.Cloud{Spec: none}})
	r.must(err)
	t.Cleanup(func() { _ = r.box.Close() })
	r.must(r.box.Client.DeleteAllOf(ctx, &extv1.CustomResourceDefinition{})) // The example must need none of the family's.
	env := []string{"PLUGIN_DIR=" + plugins, "AWS_ENDPOINT_URL=" + r.startMoto(moto)}

	printer := exec.CommandContext(ctx, example, "crds")
	printer.Env, printer.Stderr = env, os.Stderr
	crds, err := printer.Output()
	file := filepath.Join(t.TempDir(), "crds.yaml")
	r.must(errors.Join(err, os.WriteFile(file, crds, 0o600)))
	r.must(r.box.InstallCRDFiles(ctx, member, file))
	r.provider, err = r.box.StartProvider(ctx, member, sandbox.ProviderOptions{Path: example, Env: env, Flags: []string{"--debug"}})
	r.must(err)
	return r
}

// startMoto returns the address of a proxy in front of it, which notes the writes.
func (r *rig) startMoto(path string) string {
	port, err := sandbox.FreePort()
	r.must(err)
	address := &url.URL{Scheme: "http", Host: sandbox.Address(port)}
	_, err = r.box.StartProcess(r.Context(), sandbox.Command{
		Path: path, Args: []string{"--host", address.Hostname(), "--port", strconv.Itoa(port)},
		Env: []string{"AWS_EC2_METADATA_DISABLED=true"}, ReadyURL: address.String() + "/moto-api/",
	})
	r.must(err)
	moto := httputil.NewSingleHostReverseProxy(address)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		// STS and IAM, which only tell the plugin who it is, name no target.
		_, action, _ := strings.Cut(req.Header.Get("X-Amz-Target"), ".")
		if action != "" && !strings.HasPrefix(action, "Describe") && !strings.HasPrefix(action, "List") {
			r.mu.Lock()
			r.sent = append(r.sent, action)
			r.mu.Unlock()
		}
		moto.ServeHTTP(w, req)
	}))
	r.Cleanup(proxy.Close)
	return proxy.URL
}

// writes returns those since its last call.
func (r *rig) writes() (sent []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	sent, r.sent = r.sent, nil
	return sent
}

func (r *rig) must(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

// apply returns the last object of a manifest.
func (r *rig) apply(manifest string) *unstructured.Unstructured {
	r.Helper()
	objects, err := r.box.ApplyYAML(r.Context(), manifest)
	r.must(err)
	return objects[len(objects)-1]
}

// await returns an object once a condition holds of it. One that is gone is nil.
func (r *rig) await(o *unstructured.Unstructured, what string, holds func(values.Block) bool) (last values.Block) {
	r.Helper()
	err := wait.PollUntilContextTimeout(r.Context(), 100*time.Millisecond, 90*time.Second, true, func(ctx context.Context) (bool, error) {
		current := o.DeepCopy()
		err := r.box.Client.Get(ctx, client.ObjectKeyFromObject(o), current)
		if last = current.Object; apierrors.IsNotFound(err) {
			last, err = nil, nil
		}
		return err == nil && holds(last), err
	})
	if err != nil {
		r.Fatalf("%s does not %s: %v\nIts status is %s\nThe log ends with:\n%s", o.GetName(), what, err, values.Format(last["status"]), r.provider.Tail(30))
	}
	return last
}

func (r *rig) delete(o *unstructured.Unstructured) {
	r.Helper()
	r.must(r.box.Client.Delete(r.Context(), o))
	r.await(o, "go", func(current values.Block) bool { return current == nil })
}
