package providerconfig

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	namespacedv1beta1 "github.com/providerazure/provider-azure/apis/namespaced/v1beta1"
	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// A holding is a holder, and the Secret "azure" in a namespace of its own.
type holding struct {
	fixture
	*holder

	key             types.NamespacedName
	tenant, cluster configuration.Ref
}

func newHolding(f fixture) *holding {
	namespace := f.namespace()
	h := &holding{
		fixture: f, key: types.NamespacedName{Namespace: namespace, Name: "azure"},
		holder:  &holder{finalizer: SecretFinalizer(family.Domain), resolver: f.reconciler.resolver, store: f.secrets, users: f.reconciler.users, readers: &secretReaders{}, now: time.Now},
		tenant:  configuration.Ref{Namespaced: true, Kind: "ProviderConfig", Namespace: namespace, Name: "default"},
		cluster: configuration.Ref{Namespaced: true, Kind: "ClusterProviderConfig", Name: namespace},
	}
	must(f.t, f.Client.Create(f.t.Context(), h.secret()))
	return h
}

func (h *holding) secret() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.key.Namespace, Name: h.key.Name}}
}

// reader returns a configuration that names the Secret.
func (h *holding) reader() *namespacedv1beta1.ProviderConfig {
	config := &namespacedv1beta1.ProviderConfig{}
	config.Finalizers = []string{finalizer}
	config.GetSpec().Credentials = providerconfig.Credentials{
		Source: providerconfig.SourceSecret, SecretRef: &providerconfig.SecretKeySelector{Namespace: h.key.Namespace, Name: h.key.Name},
	}
	return config
}

// expect reconciles the Secret, which must then be "held", "free" or "gone".
func (h *holding) expect(want, reason string) *corev1.Secret {
	h.t.Helper()
	_, err := h.Reconcile(h.t.Context(), h.key)
	must(h.t, err)
	secret, got := h.secret(), "free"
	if err := h.Client.Get(h.t.Context(), h.key, secret); err != nil {
		must(h.t, client.IgnoreNotFound(err))
		got = "gone"
	} else if slices.Contains(secret.Finalizers, SecretFinalizer(family.Domain)) {
		got = "held"
	}
	labelled, err := h.store.Labelled(h.t.Context(), SecretFinalizer(family.Domain))
	must(h.t, err)
	if listed := slices.Contains(labelled, h.key); got != want || listed != (got == "held") {
		h.t.Errorf("%s The Secret is %s, want %s. It is listed: %t", reason, got, want, listed)
	}
	return secret
}

// deleteHeld has a configuration hold the Secret, deletes that, and lets the grace pass.
func (h *holding) deleteHeld(by configuration.Ref) {
	h.t.Helper()
	h.note(by, h.reader())
	must(h.t, h.Client.Delete(h.t.Context(), h.expect("held", "A configuration holds its Secret.")))
	h.now = func() time.Time { return time.Now().Add(secretGrace) }
}

func testHolder(t *testing.T, newFixture func(*testing.T) fixture) {
	for name, test := range map[string]func(*holding){
		"Shared": func(h *holding) {
			h.note(h.tenant, h.reader())
			h.note(h.cluster, h.reader())
			if first, again := h.expect("held", "It has readers."), h.expect("held", "Still."); first.ResourceVersion != again.ResourceVersion {
				h.t.Error("a reconcile with nothing new wrote the Secret")
			}
			h.note(h.tenant, nil)
			h.expect("held", "One reader is left.")
			moved := h.reader()
			moved.GetSpec().Credentials.SecretRef.Name = "other"
			if concerned := h.note(h.cluster, moved); len(concerned) != 2 || concerned[0] != h.key {
				h.t.Errorf("a move concerns %v, want the old Secret and the new", concerned)
			}
			h.expect("free", "The last reader has moved.")
		},
		"Restart": func(h *holding) {
			h.note(h.tenant, h.reader())
			h.expect("held", "It has a reader.")
			h.readers = &secretReaders{}
			h.expect("free", "The reader went while no process ran.")
		},
		"Tenants": func(h *holding) {
			stranger := h.tenant
			stranger.Namespace = "elsewhere"
			h.note(stranger, h.reader())
			h.expect("free", "A tenant reads in its own namespace, whatever it names.")
			refused := h.reader()
			refused.GetSpec().MetadataHost = "example.invalid"
			h.note(h.tenant, refused)
			h.expect("free", "A configuration that is not allowed reads nothing.")
		},
		"Rotation": func(h *holding) {
			h.deleteHeld(h.tenant)
			afterGrace := h.now
			h.now = func() time.Time { return time.Now().Add(-time.Hour) }
			h.expect("held", "The configuration's deletion may follow.")
			h.now = afterGrace
			h.expect("gone", "It has not.")
			must(h.t, h.Client.Create(h.t.Context(), h.secret()))
			h.expect("held", "Its successor is held too.")
		},
		"ConfigurationGoesToo": func(h *holding) {
			h.deleteHeld(h.tenant)
			config := h.reader()
			config.DeletionTimestamp = new(metav1.Now())
			h.note(h.tenant, config)
			h.expect("held", "The configuration waits for its users.")
			config.Finalizers = []string{"example.org/other"}
			h.note(h.tenant, config)
			h.expect("gone", "It has none left.")
		},
		"NamespaceGoesToo": func(h *holding) {
			h.deleteHeld(h.cluster)
			h.unrecordedUser(h.cluster, "default")
			user := h.unrecordedUser(h.cluster, h.key.Namespace)
			h.deleteNamespace(h.key.Namespace)
			h.expect("held", "An object of the namespace needs it.")
			h.finish(user)
			h.expect("gone", "Objects elsewhere must not hold up the namespace.")
		},
	} {
		t.Run(name, func(t *testing.T) { test(newHolding(newFixture(t))) })
	}
}
