package takeover

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/takeover/route"
)

// runtimeContainer is the container of a DeploymentRuntimeConfig that runs the package.
const runtimeContainer = "package-runtime"

// memberOf returns the member that a package of any registry and version stands for, or "".
func memberOf(source string) string {
	repository, _, _ := strings.Cut(source, "@")
	name, _, _ := strings.Cut(path.Base(repository), ":")
	for _, member := range []string{family.Root, family.Entra, strings.TrimPrefix(name, family.Package(""))} {
		if family.Package(member) == name {
			return member
		}
	}
	return ""
}

// dependants finds the Configurations, and any other packages, that ask for another family's. The route meets
// their needs as they are, or has a blocker.
func (f findings) dependants(lock *unstructured.Unstructured, registry string) {
	if lock == nil {
		return
	}
	for _, p := range values.BlocksAt(lock.Object, "packages") {
		source := values.String(p, "source")
		var wanted []string
		for _, d := range values.BlocksAt(p, "dependencies") {
			if on := values.String(d, "package"); memberOf(on) != "" && path.Dir(on) != strings.TrimRight(registry, "/") {
				wanted = append(wanted, fmt.Sprintf("%s (%s)", on, values.String(d, "constraints")))
			}
		}
		if len(wanted) > 0 && memberOf(source) == "" {
			sort := cmp.Or(values.String(p, "kind"), values.String(p, "type"), "Package")
			f.add(Note, Packages, fmt.Sprintf("the %s %s depends on %s", sort, source, strings.Join(wanted, ", ")),
				kinds.Key{Group: packageGroup, Kind: sort + "Revision", Name: values.String(p, "name")})
		}
	}
}

// A provider is a Provider that ours would take the place of.
type provider struct {
	key    kinds.Key
	member string
	// runtimeConfig names the DeploymentRuntimeConfig in force, and container is what that says of the package's.
	runtimeConfig string
	container     corev1.Container
}

func (f findings) providers(in route.Installation) (all []provider) {
	for _, o := range in.Providers {
		p := provider{key: kinds.KeyOf(o), member: memberOf(values.String(o.Object, "spec.package")), runtimeConfig: runtimeConfigOf(o, in)}
		if p.member == "" {
			continue
		}
		var err error
		if p.container, err = containerOf(named(in.RuntimeConfigs, p.runtimeConfig)); err != nil {
			f.add(Unread, Runtime, fmt.Sprintf("the container of DeploymentRuntimeConfig %s: %v", p.runtimeConfig, err), p.key)
		}
		if name := values.String(o.Object, "spec.controllerConfigRef.name"); name != "" {
			f.add(Unread, Runtime, fmt.Sprintf("ControllerConfig %s, a kind that Crossplane 2 lacks: move its settings to a DeploymentRuntimeConfig", name), p.key)
		}
		all = append(all, p)
	}
	return all
}

// runtimeConfigOf names a Provider's. One that an ImageConfig gives wins, and Crossplane records that in the revision.
func runtimeConfigOf(p *unstructured.Unstructured, in route.Installation) string {
	name := cmp.Or(values.String(p.Object, "spec.runtimeConfigRef.name"), "default")
	for _, o := range []*unstructured.Unstructured{p, named(in.ProviderRevisions, values.String(p.Object, "status.currentRevision"))} {
		if o == nil {
			continue
		}
		for _, applied := range values.BlocksAt(o.Object, "status.appliedImageConfigRefs") {
			if config := named(in.ImageConfigs, values.String(applied, "name")); config != nil && applied["reason"] == "ConfigureRuntime" {
				name = cmp.Or(values.String(config.Object, "spec.runtime.configRef.name"), name)
			}
		}
	}
	return name
}

func containerOf(runtimeConfig *unstructured.Unstructured) (c corev1.Container, _ error) {
	if runtimeConfig == nil {
		return c, nil
	}
	containers := values.BlocksAt(runtimeConfig.Object, "spec.deploymentTemplate.spec.template.spec.containers")
	i := slices.IndexFunc(containers, func(b values.Block) bool { return b["name"] == runtimeContainer })
	if i < 0 {
		return c, nil
	}
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(containers[i], &c)
	return c, err
}
