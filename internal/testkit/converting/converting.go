// Package converting holds `xpazure convert` to its invariant.
package converting

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/go-logr/logr"
	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	entracatalog "github.com/providerazure/provider-azure/config/catalog/azuread"
	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/azuread"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/check"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/convert"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// Namespace is the one that Options convert to.
const Namespace = "team"

// A Family has all kinds, as the command has them.
type Family struct{ *admission.Server }

// New returns a Family. Entra's kinds are validated by their schemas alone, so no plugin is started.
func New(azurerm sdk.Provider) Family {
	log.SetOutput(io.Discard) // azurerm writes there.
	azurerm.Unknown = unknown.In
	entra := azuread.New(entracatalog.Member().Schemas, logr.Discard())
	return Family{admission.New(kinds.NewSet(sdk.New(azurerm), kinds.Plugin{Driver: bySchemas{entra}}))}
}

type bySchemas struct{ driver.Driver }

func (bySchemas) Validate(*kind.Kind, values.Block) driver.Faults { return nil }

// T is a test, or one case of a property.
type T interface {
	Helper()
	Context() context.Context
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Options are the command's defaults, for Namespace.
func (all Family) Options() convert.Options {
	return convert.Options{Kinds: all.Kinds, Namespace: Namespace, ConfigKind: providerconfig.KindClusterProviderConfig}
}

// Text converts the text of one file.
func Text(t T, text string, options convert.Options) (string, convert.Result) {
	t.Helper()
	sources, err := manifest.ReadSources(strings.NewReader(text), manifest.Stdin)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	result, err := convert.Sources(t.Context(), sources, options)
	var out bytes.Buffer
	if err == nil {
		err = convert.Print(&out, result.Files)
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return out.String(), result
}

// Verify converts a text, and fails the test unless each object that passed `check` still does, means the same
// to azurerm and may do the same, and unless the text keeps its comments and is final. It returns the first result.
func (all Family) Verify(t T, name, text string, options convert.Options) convert.Result {
	t.Helper()
	out, result := Text(t, text, options)
	before := parse(t, text)
	if result.Errors > 0 {
		if !slices.ContainsFunc(before, func(o manifest.Object) bool { return len(all.errorsIn(t, o)) > 0 }) {
			t.Errorf("%s: a valid text is refused: %v\n%s", name, result.Findings, text)
		}
		return result
	}
	after := parse(t, out)
	if len(after) != len(before) {
		t.Fatalf("%s: %d objects have become %d", name, len(before), len(after))
	}
	for i, o := range after {
		if !kinds.InFamily(o.GroupVersionKind().GroupKind()) || len(all.errorsIn(t, before[i])) > 0 {
			continue
		}
		if errs := all.errorsIn(t, o); len(errs) > 0 {
			t.Errorf("%s: it no longer passes check: %v\n%s", name, errs, out)
		}
		if diff := cmp.Diff(all.meaningOf(t, before[i]), all.meaningOf(t, o)); diff != "" {
			t.Errorf("%s: %s means something else (-before +after):\n%s\n%s", name, o.GetName(), diff, out)
		}
		if options.Namespace != "" && o.GetNamespace() == "" && kinds.IsManaged(o.GroupVersionKind().GroupKind()) && !kinds.IsNamespaced(before[i].GroupVersionKind().GroupKind()) {
			t.Errorf("%s: %s has not moved", name, o.GetName())
		}
	}
	if diff := cmp.Diff(comments(t, text), comments(t, out)); diff != "" {
		t.Errorf("%s: the comments differ (-before +after):\n%s", name, diff)
	}
	if again, second := Text(t, out, options); again != out || second.Converted+second.Errors > 0 {
		t.Errorf("%s: a second run changes it: %v\n%s", name, second.Findings, cmp.Diff(out, again))
	}
	return result
}

func parse(t T, text string) []manifest.Object {
	t.Helper()
	objects, err := manifest.Parse("text", strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return objects
}

func (all Family) errorsIn(t T, o manifest.Object) []check.Finding {
	t.Helper()
	report, err := check.Of(t.Context(), all.Server, []manifest.Object{o}, nil, console.StartProgress(io.Discard, ""))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return slices.DeleteFunc(report.Findings, func(f check.Finding) bool { return f.Severity != check.Error })
}

// A meaning is what a provider takes from an object.
type meaning struct {
	ForProvider, AtCreate     values.Block
	Elsewhere                 []string
	Creates, Updates, Deletes bool
	Config, Connection        string
}

func (all Family) meaningOf(t T, written manifest.Object) (m meaning) {
	admitted := all.Admit(t.Context(), written.Unstructured)
	if admitted.Kind == nil {
		return m
	}
	o := managed.Object{Unstructured: admitted.Object}
	for _, link := range kinds.Links(admitted.Kind, o.Unstructured) {
		var targets []string
		for _, target := range link.Targets {
			targets = append(targets, target.Kind+" "+target.Name)
		}
		link.Fill(unknown.Until(strings.Join(targets, " or ") + " is read"))
	}
	cloud := declare.Cloud{Ambient: conventions.PublicCloud("s"), Find: func(h declare.Home, name string) (string, error) { return "/" + h.Type + "/" + name, nil }}
	s := spec.Decode(admitted.Kind, o, spec.Sources{ExternalName: meta.GetExternalName(o), Secrets: unknown.Secret, InitSecrets: unknown.Secret, Cloud: cloud})
	for f := range admitted.Kind.Fields.All() {
		if s.Elsewhere.Has(f) {
			m.Elsewhere = append(m.Elsewhere, f.Path)
		}
	}
	policy := o.Policy(true)
	connection, _ := o.ConnectionSecret()
	m.ForProvider, m.AtCreate, m.Config, m.Connection = s.ForProvider, admitted.Kind.WithCreateDefaults(s.Arguments), o.Config().Name, connection.Name
	m.Creates, m.Updates = policy.ShouldCreate(), policy.ShouldUpdate()
	m.Deletes = policy.ShouldDelete() && values.String(o.Object, "spec.deletionPolicy") != "Orphan"
	return m
}

// comments returns those that the YAML library finds, sorted.
func comments(t T, text string) (all []string) {
	t.Helper()
	var visit func(*yaml.Node)
	visit = func(n *yaml.Node) {
		for line := range strings.Lines(n.HeadComment + "\n" + n.LineComment + "\n" + n.FootComment) {
			if line = strings.TrimSpace(line); line != "" {
				all = append(all, line)
			}
		}
		for _, child := range n.Content {
			visit(child)
		}
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return slices.Sorted(slices.Values(all))
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		visit(&document)
	}
}

// VerifyFiles applies Verify to each file, with and without a change of scope. It returns how many
// objects were converted in each way. Prepare may change a text first.
func (all Family) VerifyFiles(t T, prepare func(text string) string, paths ...string) (moved, renamed int) {
	t.Helper()
	sources, err := manifest.ReadSources(nil, paths...)
	if err != nil {
		t.Fatalf("%v", err)
	}
	options := all.Options()
	options.RepointSecrets = true
	for _, source := range sources {
		text := prepare(string(source.Raw))
		moved += all.Verify(t, source.File, text, options).Converted
		renamed += all.Verify(t, source.File, text, convert.Options{Kinds: options.Kinds}).Converted
	}
	return moved, renamed
}
