package crd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Deprecated starts the description of a former field.
const Deprecated = "Deprecated: "

// maxListed is the longest list of allowed values that a description spells out.
const maxListed = 24

// Page is the address of the Terraform provider's page for the kind, which explains its fields. It is empty outside the family.
func Page(k *kind.Kind) string {
	switch {
	case k.Member == family.Entra:
		return family.EntraPlugin.Source + "/docs/resources/" + strings.TrimPrefix(k.Resource, "azuread_") + ".md"
	case k.Group != "":
		return ""
	}
	return "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/website/docs/r/" +
		strings.TrimPrefix(k.Resource, "azurerm_") + ".html.markdown"
}

// DescribeKind says what a kind manages.
func DescribeKind(k *kind.Kind) string {
	text := fmt.Sprintf("%s manages what %s calls %s.", k.Name, k.Provider(), k.Resource)
	if page := Page(k); page != "" {
		text += " Its fields are explained at " + page
	}
	return text
}

// Describe composes a field's description from the facts of its schema.
func Describe(k *kind.Kind, f *kind.Field) string {
	switch former := f.Former; {
	case former != nil && former.Note != "":
		return former.Note
	case former != nil && former.Restricts != nil:
		return Deprecated + "it has no effect, as " + former.Ignored + ". No resource is created while it asks for a restriction."
	case former != nil && former.Ignored != "":
		return Deprecated + "it has no effect, as " + former.Ignored + "."
	case former != nil && former.Successor != "":
		return Deprecated + "use " + relative(k, former.Successor) + "."
	case former != nil && former.Status != nil:
		return Deprecated + "azurerm no longer reports it, but the status still does."
	case former != nil && f.Name == declare.MergeKey:
		return "Tells the items apart under server-side apply."
	case former != nil:
		return Deprecated + "azurerm no longer reports it."
	case f.Blank && !f.Argument:
		return "Always empty, as it is sensitive. The connection Secret has it."
	case !f.Argument:
		return "Set by Azure."
	}
	return facts(k, f, Meaning{})
}

// describeLink describes a field's reference or selector.
func describeLink(verb string, f *kind.Field) string {
	if f.Twin != nil {
		return Deprecated + "it can't fill " + f.JSON + ", which is a secret. " + f.InPlaceOfReference() + "."
	}
	switch {
	case f.Ref.Open():
		return fmt.Sprintf("%s the object that fills %s. It needs a kind.", verb, f.JSON)
	case f.Ref.Reads == declare.ReadPath:
		return fmt.Sprintf("%s the %s that fills %s. It needs a fieldPath.", verb, f.Ref.Kind, f.JSON)
	}
	return fmt.Sprintf("%s the %s that fills %s.", verb, f.Ref.Kind, f.JSON)
}

// ListsValues reports whether Describe spells out the values that a field allows.
func ListsValues(f *kind.Field) bool {
	count := len(f.Allowed())
	return count > 0 && count <= maxListed
}

// facts leaves out those of an argument that its meaning tells better.
func facts(k *kind.Kind, f *kind.Field, told Meaning) string {
	return strings.Join(slices.Concat(valueFacts(k, f, told), changeFacts(k, f)), " ")
}

func valueFacts(k *kind.Kind, f *kind.Field, told Meaning) []string {
	s := f.Schema
	facts := []string{"Optional."}
	if s.Required && f.CreateDefault == nil && !f.TakesTenant {
		facts[0] = "Required."
	}
	add := func(when bool, format string, args ...any) {
		if when {
			facts = append(facts, fmt.Sprintf(format, args...))
		}
	}
	add(ListsValues(f) && !told.TellsValues, "One of %s.", strings.Trim(strings.ReplaceAll(values.Format(f.Allowed()), `","`, `", "`), "[]"))
	add(s.Default != nil && !told.TellsDefault, "A new resource defaults to %s.", values.Format(f.Default()))
	add(f.CreateDefault != nil, "A new resource defaults to %s.", values.Format(f.Display(f.CreateDefault)))
	add(f.TakesTenant, "If unset, Azure's value stays, or else it is the configuration's tenant%s.", whenTenant(k, f))
	add(s.Computed && !told.TellsDefault && !f.TakesTenant, "If unset, Azure chooses.")
	add(f.FromSecret(), "Read from a Secret.")
	add(f.Inline, "Sensitive: the status and all messages leave it out.")
	add(f.LocalFile, "A file in the provider's pod.")
	add(len(s.ConflictsWith) > 0, "Conflicts with %s.", relative(k, s.ConflictsWith...))
	add(len(s.ExactlyOneOf) > 0, "Set exactly one of %s.", relative(k, s.ExactlyOneOf...))
	add(len(s.RequiredWith) > 0, "Needs %s.", relative(k, s.RequiredWith...))
	if ref := f.Ref; ref != nil && f.Twin == nil {
		facts = append(facts, describeReading(ref))
	}
	return facts
}

func whenTenant(k *kind.Kind, f *kind.Field) string {
	switch {
	case f.TenantWhen != nil:
		return " while " + relative(k, f.TenantWhen.Path) + " " + f.TenantWhen.Says
	case !f.Schema.Required:
		return " where azurerm needs one"
	}
	return ""
}

func describeReading(ref *declare.Reference) string {
	read := strings.NewReplacer("-", " ", "_", " ").Replace(ref.Reads)
	switch ref.Reads {
	case declare.ReadID:
		read = "ID"
	case declare.ReadPath:
		read = "value at its fieldPath"
	}
	if ref.Open() {
		return fmt.Sprintf("A reference takes the %s of an object of the kind that it names.", read)
	}
	return fmt.Sprintf("A reference takes the %s of a %s in %s.", read, ref.Kind, family.Package(ref.Member))
}

func changeFacts(k *kind.Kind, f *kind.Field) []string {
	var facts []string
	switch {
	case f.RebuiltThrough != "":
		facts = append(facts, "A change rebuilds the resource, and needs "+relative(k, f.RebuiltThrough)+".")
	case f.Schema.ForceNew || f.Replaces:
		facts = append(facts, "Can't change once the resource exists.")
	}
	if k.Declared.Power != nil && slices.Contains(k.Declared.Power.Paths, f.Path) {
		facts = append(facts, "A change may stop the "+k.Declared.Power.Noun+" for a while.")
	}
	if f.AzureMoves {
		facts = append(facts, "Sent when you edit it. In between, Azure may move it.")
	}
	if when := f.AzureOwns; when != nil {
		fact := "Azure owns it"
		if f.Raised != nil {
			fact = "It is a minimum, as Azure may raise it"
		}
		if when.Path != "" {
			fact += " while " + relative(k, when.Path) + " " + when.Says
		}
		facts = append(facts, fact+".")
	}
	return facts
}

func relative(k *kind.Kind, paths ...string) string {
	var names []string
	for _, path := range paths {
		if name := k.ManifestPath(path); name != path {
			names = append(names, strings.TrimPrefix(name, kind.ForProvider+"."))
		}
	}
	if len(names) == 0 {
		return "a write-only argument that this API does not offer"
	}
	return strings.Join(names, ", ")
}
