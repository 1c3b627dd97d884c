package convert

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/publish"
)

const (
	connectionPath = "spec.writeConnectionSecretToRef"
	policiesPath   = "spec.managementPolicies"
	deletionPath   = "spec.deletionPolicy"
	copyFirst      = "Copy it there first"
)

func inNamespacedScope(gvk schema.GroupVersionKind) schema.GroupVersion {
	return schema.GroupVersion{Group: family.InScope(gvk.Group, true), Version: kind.V1Beta1}
}

// move brings a managed resource, whose spec has the stored shape, into the namespace.
func (o *object) move(ctx context.Context) error {
	if err := o.keepIdentity(ctx); err != nil {
		return err
	}
	o.dropServerFields()
	o.moveDeletionPolicy()
	o.moveConfigRef()
	o.addCreateDefaults()
	o.localise(o.block(connectionPath), connectionPath, "Secret", o.connectionAdvice())
	o.localise(o.block(publish.ConfigMapPath), publish.ConfigMapPath, "ConfigMap", "Move its readers there, as the old one goes with the old object")
	for _, section := range sections {
		eachField(o.kind.Fields, o.block(section), section, o.moveField)
	}
	o.SetGroupVersionKind(o.kind.GVK(true))
	o.SetNamespace(o.to.Namespace)
	return nil
}

// eachField visits each field of a block in the stored shape, set or not, with the path of the block.
func eachField(fields kind.Fields, b values.Block, at string, visit func(f *kind.Field, in values.Block, at string)) {
	for _, f := range fields {
		if visit(f, b, at); !f.IsBlock() {
			continue
		}
		for path, item := range items(b[f.JSON], at+"."+f.JSON) {
			eachField(f.Fields, item, path, visit)
		}
	}
}

// items yields the map that a value is, or those that it lists, with their paths.
func items(v any, at string) iter.Seq2[string, values.Block] {
	return func(yield func(string, values.Block) bool) {
		_, isList := v.([]any)
		for i, item := range values.Blocks(v) {
			path := at
			if isList {
				path = fmt.Sprintf("%s[%d]", at, i)
			}
			if !yield(path, item) {
				return
			}
		}
	}
}

func (o *object) moveField(f *kind.Field, in values.Block, at string) {
	if f.FromSecret() {
		advice := copyFirst
		if password := o.kind.Declared.Password; password != nil && password.Argument == f.Path {
			advice += ", as a generated password is nowhere else, and no new one is made for a resource that exists"
		}
		for path, ref := range items(in[f.SpecName()], at+"."+f.SpecName()) {
			o.localise(ref, path, "Secret", advice)
		}
	}
	if f.LocalFile && !values.IsZero(in[f.JSON]) {
		o.warn(at+"."+f.JSON, "a namespaced object may name a file of the provider's pod only if the provider runs with --%s", configuration.FlagAllowTenantFiles)
	}
	for _, name := range linkNames(f) {
		for _, link := range values.Blocks(in[name]) {
			o.moveLink(link)
		}
	}
}

// linkNames are those of the reference and the selector that a field has, if any.
func linkNames(f *kind.Field) []string {
	if f.Ref == nil {
		return nil
	}
	ref, selector := f.RefNames()
	return []string{ref, selector}
}

// moveLink has a reference or a selector that gives an apiVersion lead into the namespace.
func (o *object) moveLink(link values.Block) {
	gvk := schema.FromAPIVersionAndKind(values.String(link, "apiVersion"), values.String(link, "kind"))
	if _, namespaced, ok := family.ParseGroup(gvk.Group); !ok || namespaced {
		return
	}
	link["apiVersion"] = inNamespacedScope(gvk).String()
	if path, inStatus := strings.CutPrefix(values.String(link, "fieldPath"), atProvider); inStatus && gvk.Version == kind.V1Beta1 {
		if target, err := o.to.Kinds.Find(gvk.GroupKind()); err == nil { // `xpazure check` reports an unknown one.
			link["fieldPath"] = atProvider + withoutFirstItems(target.Fields, path)
		}
	}
}

// localise takes the namespace out of a reference. One of another namespace would then lead to another object.
func (o *object) localise(ref values.Block, path, what, advice string) {
	from, name := values.String(ref, "namespace"), values.String(ref, "name")
	delete(ref, "namespace")
	switch {
	case from == "" || from == o.to.Namespace:
	case o.to.RepointSecrets:
		o.warn(path+".namespace", "it now names %s %s/%s, in place of that in %s. %s", what, o.to.Namespace, name, from, advice)
	default:
		o.fail(path+".namespace", "%s %s/%s is out of reach from the namespace %s. Convert to %s, or pass --repoint-secrets to name %s/%s. %s",
			what, from, name, o.to.Namespace, from, o.to.Namespace, name, advice)
	}
}

func (o *object) connectionAdvice() string {
	advice := "Move its readers there, as the old one goes with the old object"
	for f := range o.kind.Fields.All() {
		if f.GivenOnce != nil {
			return advice + ". " + copyFirst + ", as it may hold a key that Azure gives only once"
		}
	}
	return advice
}

// moveDeletionPolicy has the management policies say what it said. In doubt, the resource stays.
func (o *object) moveDeletionPolicy() {
	spec := o.block("spec")
	policy := spec["deletionPolicy"]
	if delete(spec, "deletionPolicy"); policy == nil || policy == string(xpv2.DeletionDelete) {
		return
	}
	given := spec["managementPolicies"]
	if given == nil {
		given = []any{string(xpv2.ManagementActionAll)}
	}
	actions, isList := given.([]any)
	has := func(action xpv2.ManagementAction) bool {
		return slices.Contains(values.Strings(actions), string(action))
	}
	switch {
	case policy != string(xpv2.DeletionOrphan):
		o.fail(deletionPath, "it is neither Orphan nor Delete, so it is not known whether the resource may be deleted. Write one of them, or say it in %s", policiesPath)
	case !isList || isVariable(given):
		o.fail(policiesPath, "it is no plain list, so it is not known whether it allows Delete. Write it without Delete or *, which does what Orphan does")
	case has(xpv2.ManagementActionAll):
		o.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate, xpv2.ManagementActionLateInitialize})
	case has(xpv2.ManagementActionDelete):
		spec["managementPolicies"] = slices.DeleteFunc(actions, func(action any) bool { return action == string(xpv2.ManagementActionDelete) })
		o.warn(policiesPath, "Delete is taken out, as %s is Orphan. It overruled that so far: put it back if the resource is to go with the object", deletionPath)
	case len(actions) == 0:
		o.warn(policiesPath, "it is empty, so nothing shows any more that %s was Orphan. Leave Delete out when you end the pause", deletionPath)
	}
}

// addCreateDefaults writes what only the version with lists lets an object leave out. In
// spec.initProvider it counts at a create alone, as the default did.
func (o *object) addCreateDefaults() {
	if o.written.GroupVersionKind().Version == o.kind.GVK(false).Version || o.ForProvider() == nil || !managed.Writes(o.Policy(true)) {
		return
	}
	for _, f := range o.kind.Fields {
		if f.Required && f.CreateDefault != nil && o.ForProvider()[f.JSON] == nil && o.InitProvider()[f.JSON] == nil {
			values.Set(o.Object.Object, initProvider+"."+f.JSON, f.Display(f.CreateDefault))
		}
	}
}

func (o *object) moveConfigRef() {
	ref := o.block("spec.providerConfigRef")
	if ref == nil && o.to.ConfigKind == providerconfig.KindProviderConfig && o.ForProvider() != nil {
		ref = values.Block{"name": configuration.Default(false).Name}
		o.block("spec")["providerConfigRef"] = ref
	}
	if ref != nil {
		ref["kind"] = o.to.ConfigKind
		delete(ref, "policy") // It has no effect.
	}
}
