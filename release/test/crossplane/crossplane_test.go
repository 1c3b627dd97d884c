//go:build linux

package crossplane_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"text/template"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const system = "crossplane-system"

// A controlPlane is a cluster with Crossplane, a registry and the simulator.
type controlPlane struct {
	*sandbox.Cluster

	azure    *simulator.Simulator
	registry string
	kubelet  *kubelet
}

// controlPlanes counts those that were started, to give each its own range of ClusterIPs.
var controlPlanes atomic.Int32

// startCrossplane installs Crossplane as its Helm chart does, with a default
// activation policy for the given patterns.
func startCrossplane(t *testing.T, activations ...string) *controlPlane {
	t.Helper()
	// With this range a webhook's ClusterIP is a loopback address.
	clusterIPs := fmt.Sprintf("127.1.%d.0/24", controlPlanes.Add(1))
	cluster, err := sandbox.StartCluster(t.Context(), map[string]string{"service-cluster-ip-range": clusterIPs})
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Close()) })
	azure, err := simulator.Start(simulator.Options{Dir: cluster.Dir})
	must(t, err)
	t.Cleanup(azure.Close)
	c := &controlPlane{Cluster: cluster, azure: azure, registry: startRegistry(t)}

	c.run(t, sandbox.Command{Path: filepath.Join(c.Assets, "kube-controller-manager"), Args: []string{
		"--kubeconfig=" + c.Kubeconfig, "--controllers=clusterrole-aggregation,garbagecollector", "--leader-elect=false", "--secure-port=0",
	}})
	c.apply(t, "{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", system)
	for _, account := range []string{"crossplane", "rbac-manager"} {
		c.apply(t, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s, namespace: %s}}", account, system)
	}
	c.apply(t, "%s", chartRoles(t))

	binary := filepath.Join(tools, "crossplane")
	kubeconfig, err := c.kubeconfigOf(t.Context(), "crossplane")
	must(t, err)
	env := []string{
		"KUBECONFIG=" + kubeconfig, "ENABLE_WEBHOOKS=false",
		"CRDS_PATH=" + filepath.Join(os.Getenv(sourceVariable), "cluster", "crds"),
		"TLS_CA_SECRET_NAME=crossplane-root-ca", "TLS_CLIENT_SECRET_NAME=crossplane-tls-client",
	}
	initArgs := []string{"core", "init"}
	for _, pattern := range activations {
		initArgs = append(initArgs, "--activation="+pattern)
	}
	// A kubelet would retry too: the first run doesn't yet see the CRDs it has made.
	eventually(t, "Crossplane is initialised", func() error {
		process, err := c.StartProcess(t.Context(), sandbox.Command{Path: binary, Args: initArgs, Env: env})
		must(t, err)
		return process.Wait()
	})

	certs, err := c.mountSecret(t.Context(), "crossplane-tls-client")
	must(t, err)
	health, err := sandbox.FreePort()
	must(t, err)
	c.run(t, sandbox.Command{
		Path: binary,
		// With few workers, the events of one definition meet in the queue and cost one reconcile.
		Args:     []string{"core", "start", "--metrics-port=0", "--health-probe-port=" + strconv.Itoa(health), "--max-concurrent-reconciles=2"},
		Env:      slices.Concat(env, lazyGC, []string{"TLS_CLIENT_CERTS_DIR=" + certs, "XPKG_CACHE_DIR=" + t.TempDir()}),
		ReadyURL: "http://" + sandbox.Address(health) + "/readyz",
	})
	kubeconfig, err = c.kubeconfigOf(t.Context(), "rbac-manager")
	must(t, err)
	c.runApart(t, sandbox.Command{
		Path: binary,
		Args: []string{"rbac", "start", "--provider-clusterrole=crossplane:allowed-provider-permissions"},
		Env:  []string{"KUBECONFIG=" + kubeconfig},
	})
	c.kubelet = startKubelet(t, c)
	return c
}

// run starts a process whose log is shown if the test fails.
func (c *controlPlane) run(t *testing.T, command sandbox.Command) {
	t.Helper()
	process, err := c.StartProcess(t.Context(), command)
	must(t, err)
	showLogOnFailure(t, process)
}

func showLogOnFailure(t *testing.T, process *sandbox.Process) {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the log of %s %s ends with:\n%s", filepath.Base(process.Command.Path), process.Command.Args[0], process.Tail(5))
		}
	})
}

// chartRoles renders the roles and bindings of Crossplane's Helm chart.
func chartRoles(t *testing.T) string {
	t.Helper()
	templates := filepath.Join(os.Getenv(sourceVariable), "cluster", "charts", "crossplane", "templates")
	files, err := filepath.Glob(filepath.Join(templates, "*clusterrole*.yaml"))
	must(t, err)
	text := `{{define "crossplane.name"}}crossplane{{end}}`
	for _, file := range append(files, filepath.Join(templates, "rbac-manager-allowed-provider-permissions.yaml")) {
		content, err := os.ReadFile(file)
		must(t, err)
		text += "\n---\n" + string(content)
	}
	noLabels := func(...any) string { return "" }
	chart, err := template.New("chart").Funcs(template.FuncMap{"include": noLabels, "indent": noLabels}).Parse(text)
	must(t, err)
	var roles strings.Builder
	must(t, chart.Execute(&roles, map[string]any{
		"Release": map[string]any{"Namespace": system},
		"Values":  map[string]any{"rbacManager": map[string]bool{"deploy": true}, "serviceAccount": map[string]bool{"create": true}},
	}))
	return roles.String()
}

// kubeconfigOf writes a kubeconfig with a ServiceAccount's token, and returns its path.
func (c *controlPlane) kubeconfigOf(ctx context.Context, serviceAccount string) (string, error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: system, Name: serviceAccount}}
	token := &authenticationv1.TokenRequest{}
	if err := c.Client.SubResource("token").Create(ctx, account, token); err != nil {
		return "", fmt.Errorf("cannot get a token for %s: %w", serviceAccount, err)
	}
	path := filepath.Join(c.Dir, serviceAccount+".kubeconfig")
	return path, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"pod": {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"pod": {Token: token.Status.Token}},
		Contexts:       map[string]*clientcmdapi.Context{"pod": {Cluster: "pod", AuthInfo: "pod", Namespace: system}},
		CurrentContext: "pod",
	}, path)
}

// mountSecret writes a Secret's keys as files, and returns their folder.
func (c *controlPlane) mountSecret(ctx context.Context, name string) (string, error) {
	secret := &corev1.Secret{}
	if err := c.Client.Get(ctx, client.ObjectKey{Namespace: system, Name: name}, secret); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(c.Dir, name)
	if err != nil {
		return "", err
	}
	for key, value := range secret.Data {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, key), value, 0o600))
	}
	return dir, err
}
