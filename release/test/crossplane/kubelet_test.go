//go:build linux

package crossplane_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// headlessIP is the address of the one Service with no ClusterIP, the function's.
// Only one control plane may have it.
const headlessIP = "127.2.0.1"

// providerLabel names a pod's Provider.
const providerLabel = "pkg.crossplane.io/provider"

// A kubelet runs one process, with a Pod, for each Deployment with a replica, and routes
// Services to them. It restarts a process that ends, and fails the test for it.
type kubelet struct {
	t *testing.T
	c *controlPlane

	services map[string]net.Listener // By address.

	mu   sync.Mutex
	pods map[types.UID]*pod // By Deployment.
	// reference is the registry of the stand-in for provider-upjet-azure, if the kubelet watches over one.
	reference string

	// ending are the pods that no Deployment wants any more.
	ending []*pod
}

type pod struct {
	*sandbox.Process

	template corev1.PodTemplateSpec
	port     int
	object   *corev1.Pod
	endsAt   time.Time
}

func startKubelet(t *testing.T, c *controlPlane) *kubelet {
	t.Helper()
	k := &kubelet{t: t, c: c, pods: map[types.UID]*pod{}, services: map[string]net.Listener{}}
	var running sync.WaitGroup
	running.Go(func() {
		wait.UntilWithContext(t.Context(), func(ctx context.Context) {
			if err := errors.Join(k.syncPods(ctx), k.syncServices(ctx)); err != nil && ctx.Err() == nil {
				t.Log("the kubelet will retry:", err)
			}
		}, 500*time.Millisecond)
	})
	t.Cleanup(func() {
		running.Wait()
		for _, listener := range k.services {
			listener.Close()
		}
		for _, p := range k.pods {
			if t.Failed() {
				t.Logf("the log of %s ends with:\n%s", p.image(), p.Tail(15))
			}
		}
	})
	return k
}

func (k *kubelet) syncPods(ctx context.Context) error {
	list := &appsv1.DeploymentList{}
	if err := k.c.Client.List(ctx, list, client.InNamespace(system)); err != nil {
		return err
	}
	wanted := slices.DeleteFunc(list.Items, func(d appsv1.Deployment) bool { return *d.Spec.Replicas == 0 })
	for uid, p := range k.pods {
		if !slices.ContainsFunc(wanted, func(d appsv1.Deployment) bool {
			return d.UID == uid && equality.Semantic.DeepEqual(d.Spec.Template, p.template)
		}) {
			k.mu.Lock()
			delete(k.pods, uid)
			k.mu.Unlock()
			p.endsAt, k.ending = time.Now().Add(k.gracePeriod(p)), append(k.ending, p)
		}
	}
	errs := []error{k.endPods(ctx)}
	for i := range wanted {
		errs = append(errs, k.syncPod(ctx, &wanted[i]))
	}
	return errors.Join(errs...)
}

// endPods stops the pods whose time is up.
func (k *kubelet) endPods(ctx context.Context) (errs error) {
	k.ending = slices.DeleteFunc(k.ending, func(p *pod) bool {
		if time.Now().Before(p.endsAt) {
			return false
		}
		if err := p.Stop(); err != nil {
			k.t.Logf("%s did not stop cleanly: %v", p.image(), err)
		}
		err := client.IgnoreNotFound(k.c.Client.Delete(ctx, p.object))
		errs = errors.Join(errs, err)
		return err == nil
	})
	return errs
}

func (k *kubelet) syncPod(ctx context.Context, d *appsv1.Deployment) error {
	if p := k.pods[d.UID]; p == nil {
		p, err := k.startPod(ctx, d.Spec.Template)
		if err != nil {
			return fmt.Errorf("cannot start %s: %w", d.Name, err)
		}
		k.checkStart(p)
		k.mu.Lock()
		k.pods[d.UID] = p
		k.mu.Unlock()
	} else if !p.Running() {
		k.t.Errorf("%s crashed: %v", d.Name, p.Wait())
		return p.Start(ctx)
	}
	if len(d.Status.Conditions) > 0 {
		return nil
	}
	// Crossplane sets no readiness probe, so a pod is available once it runs.
	d.Status.Conditions = []appsv1.DeploymentCondition{{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue}}
	return k.c.Client.Status().Update(ctx, d)
}

func (k *kubelet) startPod(ctx context.Context, template corev1.PodTemplateSpec) (*pod, error) {
	container := template.Spec.Containers[0]
	root, image, err := pull(ctx, container.Image)
	if err != nil {
		return nil, err
	}
	kubeconfig, err := k.c.kubeconfigOf(ctx, template.Spec.ServiceAccountName)
	if err != nil {
		return nil, err
	}
	mounts := map[string]string{}
	for _, mount := range container.VolumeMounts {
		i := slices.IndexFunc(template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
		if mounts[mount.MountPath], err = k.c.mountSecret(ctx, template.Spec.Volumes[i].Secret.SecretName); err != nil {
			return nil, err
		}
	}
	port, err := sandbox.FreePort()
	if err != nil {
		return nil, err
	}
	shm, err := os.MkdirTemp(k.c.Dir, "shm-") // It stands for the pod's /dev/shm.
	if err != nil {
		return nil, err
	}
	// Pods share one network here, so they can't all have the default ports.
	env := append(sandbox.ProviderEnv(k.c.azure), "KUBECONFIG="+kubeconfig, "WEBHOOK_PORT="+strconv.Itoa(port),
		"METRICS_BIND_ADDRESS=127.0.0.1:0", "HEALTH_PROBE_BIND_ADDRESS=127.0.0.1:0", "CRASH_DIR="+shm)
	identity, err := k.c.workloadIdentity(ctx, template)
	if err != nil {
		return nil, err
	}
	env = append(env, identity...)
	for _, variable := range image.Env {
		env = append(env, strings.Replace(variable, "=/dev/shm", "="+shm, 1))
	}
	for _, variable := range container.Env {
		value := variable.Value
		if dir, ok := mounts[value]; ok {
			value = dir
		} else if variable.Name == "POD_NAMESPACE" {
			value = system
		}
		env = append(env, variable.Name+"="+value)
	}
	object := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: system, GenerateName: "pod-", Labels: maps.Clone(template.Labels)}, Spec: *template.Spec.DeepCopy()}
	if err := k.c.Client.Create(ctx, object); err != nil {
		return nil, err
	}
	process, err := k.c.StartProcess(ctx, sandbox.Command{Path: filepath.Join(root, image.Entrypoint[0]), Args: container.Args, Env: env})
	return &pod{Process: process, template: template, port: port, object: object}, err
}

func (k *kubelet) syncServices(ctx context.Context) error {
	list := &corev1.ServiceList{}
	if err := k.c.Client.List(ctx, list, client.InNamespace(system)); err != nil {
		return err
	}
	for _, service := range list.Items {
		ip := service.Spec.ClusterIP
		if ip == corev1.ClusterIPNone {
			ip = headlessIP
		}
		address := net.JoinHostPort(ip, strconv.Itoa(int(service.Spec.Ports[0].Port)))
		if k.services[address] != nil {
			continue
		}
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return err
		}
		k.services[address] = listener
		go serve(listener, func(in net.Conn) { k.forward(ctx, client.ObjectKeyFromObject(&service), in) })
	}
	return nil
}

// forward connects to the pod that a Service selects now, or hangs up.
func (k *kubelet) forward(ctx context.Context, key client.ObjectKey, in net.Conn) {
	service := &corev1.Service{}
	if k.c.Client.Get(ctx, key, service) != nil {
		return
	}
	if p := k.find(service.Spec.Selector); p != nil {
		relay(in, sandbox.Address(p.port))
	}
}

// find returns a pod with the given labels, or nil.
func (k *kubelet) find(selector labels.Set) *pod {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, p := range k.pods {
		if selector.AsSelector().Matches(labels.Set(p.template.Labels)) {
			return p
		}
	}
	return nil
}

func (p *pod) image() string { return p.template.Spec.Containers[0].Image }

func (p *pod) args() []string { return p.template.Spec.Containers[0].Args }
