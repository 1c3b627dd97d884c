package trial

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/name"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// barred has the resources that deleting their group would not undo, as patterns of azurerm's names without their prefix.
var barred = []struct {
	why       string
	resources []string
}{
	{"it buys from a third party, or places an order", []string{
		"app_service_certificate_order", "databox_edge_*", "datadog_*", "dynatrace_*", "elastic_cloud_*", "managed_application", "new_relic_*",
		"nginx_*", "oracle_*", "palo_alto_next_generation_*", "qumulo_*",
	}},
	{"it takes dedicated hardware, or is billed for a minimum term or beyond its deletion", []string{
		"dedicated_hardware_security_module", "eventhub_cluster", "express_route_circuit", "express_route_port", "key_vault_managed_hardware_security_module",
		"log_analytics_cluster", "network_ddos_protection_plan", "vmware_private_cloud",
	}},
	{"it changes the tenant, or what Azure announces to the internet", []string{"aadb2c_directory", "active_directory_domain_service*", "custom_ip_prefix"}},
	{"it runs a template or script, which can make anything anywhere", []string{"*_template_deployment", "resource_deployment_script_*"}},
}

var (
	// root matches the placeholder of an ID template that tells the resource group.
	root = regexp.MustCompile(`(?i)^(?:https://|/subscriptions/\{[^}]*\}/resourceGroups/)?\{([a-z0-9_.]+)`)
	// scope matches the start of an ID, up to its group if it has one.
	scope = regexp.MustCompile(`(?i)/subscriptions/[^/\s"']*(/resourceGroups/[^/\s"'|]+|/providers/[^\s"']*)?|/providers/Microsoft\.(Management|Billing|Subscription)/`)
	// definition matches the IDs of what can be referred to without being changed.
	definition = regexp.MustCompile(`(?i)/providers/Microsoft\.(Authorization/(role|policy|policySet)Definitions|Web/locations/[^/]+/managedApis)/[^/]+$`)
	groupField = regexp.MustCompile(`(?i)(^|\.)[a-z]*resourceGroup(Name)?$`)
	lockField  = regexp.MustCompile(`(?i)\.(locked|[a-z]*immutability[a-z]*(\.0)?(\.state)?)$`)
)

// vet refuses an example that could change anything outside its own groups, or leave what can't be deleted.
func (who identity) vet(e example) (err error) {
	for _, o := range e.objects {
		if why := who.objection(e, o); why != "" {
			err = errors.Join(err, fmt.Errorf("%s:%d: %s: %s", o.File, o.Line, o.GetKind(), why))
		}
	}
	if err == nil && len(e.groups) == 0 {
		return fmt.Errorf("%s: it has no ResourceGroup", e.file)
	}
	return err
}

func (who identity) objection(e example, o manifest.Object) string {
	d, shipped := declarationOf(o)
	switch {
	case o.GetAPIVersion() == "v1" && (o.GetKind() == "Secret" || o.GetKind() == "Namespace"):
		return ""
	case !shipped:
		return "a run takes only managed resources, Secrets and Namespaces, and brings its own configuration"
	case d.Service != "":
		return "it changes the tenant's directory, where no resource group confines a run"
	case d.Resource == groupResource && !strings.HasPrefix(azureName(o, d), who.mark()):
		return "its name can't be replaced; use only letters, digits, hyphens and underscores"
	}
	for _, bar := range barred {
		if isAmong(d.Resource, bar.resources...) {
			return bar.why
		}
	}
	var found []string
	values.EachScalar(values.Block{"metadata": o.Object["metadata"], "spec": o.Object["spec"], "update": updateOf(o)}, "", func(at string, v any) {
		if why := who.objectionTo(e, at, fmt.Sprint(v)); why != "" {
			found = append(found, at+" "+why)
		}
	})
	switch {
	case len(found) > 0:
		return slices.Min(found)
	case d.Resource != groupResource && !who.liesInside(o, d):
		return "it does not lie in a resource group of the manifest, so it could change the subscription or the tenant"
	}
	return ""
}

func isAmong(resource string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match("azurerm_"+pattern, resource) // A test matches each pattern.
		return matches
	})
}

// objectionTo judges one value.
func (who identity) objectionTo(e example, at, text string) string {
	for _, id := range scope.FindAllString(text, -1) {
		own := slices.ContainsFunc(e.groups, func(group string) bool { return strings.EqualFold(id, who.groupID(group)) })
		if !own && !definition.MatchString(id) {
			return "names " + id + ", which is no resource group of the manifest"
		}
	}
	switch {
	case groupField.MatchString(at) && !strings.Contains(text, who.mark()):
		return "names " + text + ", which is no resource group of the manifest"
	case lockField.MatchString(at) && (strings.EqualFold(text, "Locked") || (text == "true" && strings.HasSuffix(at, ".locked"))):
		return "would lock data, which nobody could then delete"
	}
	return ""
}

// liesInside reports whether an object takes its place from another of the manifest. The
// cluster has no others, so a reference can mean nothing else.
func (who identity) liesInside(o manifest.Object, d declare.Declaration) (inside bool) {
	for _, field := range placingFields(d) {
		if field == "" {
			return false
		}
		n, ref := name.NewFromSnake(field), declare.Reference{}
		if f := d.Fields[field]; f != nil && f.Ref != nil {
			ref = *f.Ref
		}
		for _, section := range []string{"spec.forProvider.", "spec.initProvider."} {
			given := func(n name.Name) any { return values.Get(o.Object, section+n.LowerCamelComputed) }
			if literal, _ := given(n).(string); literal != "" && !strings.Contains(literal, who.mark()) {
				return false
			}
			inside = inside || given(n) != nil || given(name.ReferenceFieldName(n, false, ref.RefField)) != nil || given(name.SelectorFieldName(n, ref.SelectorField)) != nil
		}
	}
	return inside
}

// placingFields lists the fields that can tell a resource's group, with "" for an ID that has none.
func placingFields(d declare.Declaration) (fields []string) {
	for _, template := range d.Identity.Templates {
		field := ""
		if found := root.FindStringSubmatch(template); found != nil {
			field = found[1]
		}
		fields = append(fields, field)
	}
	for field, f := range d.Fields {
		if len(d.Identity.Templates) == 0 && f.Ref.Firm() != nil && !strings.Contains(field, ".") {
			fields = append(fields, field) // Azure assigns the ID, below one of these.
		}
	}
	for _, former := range d.Formers {
		if former.Successor != "" && slices.Contains(fields, former.Successor) {
			fields = append(fields, former.Path)
		}
	}
	return fields
}

func (who identity) groupID(name string) string {
	return "/subscriptions/" + who.subscription + "/resourceGroups/" + name
}
