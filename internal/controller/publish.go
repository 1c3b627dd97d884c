package controller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/controller/configmaps"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/publish"
)

const (
	typeValuesNotPublished xpv2.ConditionType   = "ValuesNotPublished"
	reasonAbsent           xpv2.ConditionReason = "Absent"

	// chosenKeys lists, on a connection Secret, the keys that come from spec.publish.
	chosenKeys = family.Domain + "/published-keys"
	// publishedFor names a ConfigMap's object. A restore may drop the owner reference, and keeps this.
	publishedFor = family.Domain + "/published-for"
)

// publishValues carries out spec.publish, once the status and the connection Secret are up to
// date. Its failure is only to be shown: it must hold up nothing that the resource needs.
func (p *pass) publishValues(ctx context.Context, a *reconcile.Assessment) error {
	if meta.WasDeleted(p.object) {
		return nil
	}
	asked := publish.Of(p.key.kind, p.object)
	absent, err := p.publishConfigMap(ctx, a, asked)
	if isOutdated(err) {
		return err
	}
	faults := asked.Faults
	if name, _ := p.object.ConnectionSecret(); len(asked.ToSecret) > 0 && a.Details() != nil {
		if secret, err := p.secret(ctx, name); err == nil { // publishDetails has reported any other.
			_, lacking, taken := asked.Into(contentOf(secret), p.object.AtProvider())
			absent, faults = append(absent, lacking...), append(faults, taken...)
		}
	}
	p.showAbsent(absent)
	for _, fault := range faults {
		err = errors.Join(err, fault)
	}
	return failure.Invalid(err)
}

func (p *pass) showAbsent(absent publish.Entries) {
	if len(absent) == 0 {
		p.object.RemoveConditions(typeValuesNotPublished)
		return
	}
	notes := make([]string, len(absent))
	for i, e := range absent {
		notes[i] = fmt.Sprintf("the key %s is left out while %s has no value", e.Key, e.From)
	}
	p.object.SetConditions(xpv2.Condition{Type: typeValuesNotPublished, Status: corev1.ConditionTrue, Reason: reasonAbsent, Message: strings.Join(notes, "; ")})
}

func contentOf(secret *corev1.Secret) publish.Secret {
	return publish.Secret{Data: secret.Data, Chosen: strings.Split(secret.Annotations[chosenKeys], ",")}
}

// addChosenKeys brings the keys of spec.publish in a connection Secret up to date. They are
// written with the details that they copy, so no reader sees the two differ.
func (p *pass) addChosenKeys(secret *corev1.Secret) {
	next, _, _ := publish.Of(p.key.kind, p.object).Into(contentOf(secret), p.object.AtProvider()) // publishValues reports the rest.
	if secret.Data = next.Data; len(next.Chosen) == 0 {
		delete(secret.Annotations, chosenKeys)
		return
	}
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, chosenKeys, strings.Join(next.Chosen, ","))
}

// publishConfigMap keeps the ConfigMap for as long as status.atProvider tells of a resource
// that has been created. Until then, pods that need it wait.
func (p *pass) publishConfigMap(ctx context.Context, a *reconcile.Assessment, asked publish.Publication) (absent publish.Entries, err error) {
	name, status := asked.ConfigMap, p.object.AtProvider()
	p.memory.expectConfigMap(nil)
	if asked.Misnamed {
		return nil, nil
	}
	if len(status) == 0 || a.Record.Creating {
		name = types.NamespacedName{}
	}
	if err := p.moveConfigMap(ctx, name); err != nil || name.Name == "" {
		return nil, err
	}
	absent, err = p.writeConfigMap(ctx, name, asked.ToConfigMap)
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		absent, err = p.writeConfigMap(ctx, name, asked.ToConfigMap)
	}
	if err != nil {
		return nil, failure.New(failure.ConfigMapUnavailable, "cannot write ConfigMap %q of %s: %v", name, publish.ConfigMapPath, err)
	}
	return absent, nil
}

// moveConfigMap deletes the recorded ConfigMap if another, or none, is wanted. It records the
// new one before that is made, so no kill leaves one that nobody knows of.
func (p *pass) moveConfigMap(ctx context.Context, to types.NamespacedName) error {
	var wanted string
	if to.Name != "" {
		wanted = to.String()
	}
	stored, _ := record.Read(p.object) // The assessment has reported a damaged record.
	if !stored.IsAbout(p.object) || stored.ConfigMap == wanted {
		return nil
	}
	if namespace, name, had := strings.Cut(stored.ConfigMap, "/"); had {
		if err := p.deleteOwnConfigMap(ctx, p.object.Secret(namespace, name)); err != nil {
			return failure.New(failure.ConfigMapUnavailable, "cannot delete ConfigMap %q, which is no longer published: %v", stored.ConfigMap, err)
		}
	}
	stored.ConfigMap = wanted
	stored.Store(p.object)
	return p.carryIfRefused(p.saveObject(ctx))
}

func (p *pass) deleteOwnConfigMap(ctx context.Context, name types.NamespacedName) error {
	client := p.configMaps.ConfigMaps(name.Namespace)
	configMap, err := client.Get(ctx, name.Name, metav1.GetOptions{})
	if err == nil && metav1.IsControlledBy(configMap, p.object) {
		err = client.Delete(ctx, name.Name, metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &configMap.UID, ResourceVersion: &configMap.ResourceVersion}})
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// writeConfigMap asks the API server nothing if the watch shows the ConfigMap as it should be.
func (p *pass) writeConfigMap(ctx context.Context, name types.NamespacedName, entries publish.Entries) (absent publish.Entries, err error) {
	if watched := p.configMaps.Watched(name); watched != nil {
		if wanted, absent, err := p.filled(watched, entries); err == nil {
			// An edit from now on is noticed, and the second look shows any that came before.
			if p.memory.expectConfigMap(wanted); isAsPublished(p.configMaps.Watched(name), wanted) {
				return absent, nil
			}
		}
	}
	client := p.configMaps.ConfigMaps(name.Namespace)
	current, err := client.Get(ctx, name.Name, metav1.GetOptions{})
	missing := apierrors.IsNotFound(err)
	if missing {
		current = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name, Annotations: map[string]string{publishedFor: p.publisher()}}}
	} else if err != nil {
		return nil, err
	}
	wanted, absent, err := p.filled(current, entries)
	switch p.memory.expectConfigMap(wanted); {
	case err != nil:
	case missing:
		_, err = client.Create(ctx, wanted, metav1.CreateOptions{})
	case !isAsPublished(current, wanted):
		_, err = client.Update(ctx, wanted, metav1.UpdateOptions{})
	}
	return absent, err
}

func (p *pass) publisher() string { return p.key.gvk().GroupKind().String() + "/" + p.key.Name }

// filled returns a ConfigMap as it should be, unless it is somebody else's. All its data is the object's.
func (p *pass) filled(current *corev1.ConfigMap, entries publish.Entries) (wanted *corev1.ConfigMap, absent publish.Entries, err error) {
	if metav1.GetControllerOfNoCopy(current) == nil && current.Annotations[publishedFor] != p.publisher() && !isOwnedBy(current, p.object) {
		return nil, nil, errors.New("it exists already, and is not this object's. Name another, or delete it")
	}
	wanted = current.DeepCopy()
	if err := p.control(wanted); err != nil {
		return nil, nil, err
	}
	metav1.SetMetaDataLabel(&wanted.ObjectMeta, configmaps.Label, p.key.kind.Member)
	metav1.SetMetaDataAnnotation(&wanted.ObjectMeta, publishedFor, p.publisher())
	wanted.Data, absent = entries.Pick(p.object.AtProvider(), nil, current.Data)
	wanted.BinaryData = nil
	return wanted, absent, nil
}

// isAsPublished compares the parts that an object keeps. Other labels and annotations are anybody's.
func isAsPublished(current, wanted *corev1.ConfigMap) bool {
	if current == nil {
		return false
	}
	owner := metav1.GetControllerOfNoCopy(current)
	return owner != nil && owner.UID == metav1.GetControllerOfNoCopy(wanted).UID && maps.Equal(current.Data, wanted.Data) && len(current.BinaryData) == 0 &&
		current.Labels[configmaps.Label] == wanted.Labels[configmaps.Label] && current.Annotations[publishedFor] == wanted.Annotations[publishedFor]
}

// configMapChanged has an object assessed whose ConfigMap is no longer as it left it. Current may be nil.
func (r *reconciler) configMapChanged(name types.NamespacedName, current *corev1.ConfigMap) {
	r.enqueue(func(m *memory) (altered bool) {
		m.locked(func() {
			altered = m.configMap != nil && m.configMap.Namespace == name.Namespace && m.configMap.Name == name.Name && !isAsPublished(current, m.configMap)
			m.poked = m.poked || altered
		})
		return altered
	})
}
