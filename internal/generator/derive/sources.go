package derive

import (
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

const (
	identity    = "azurerm_user_assigned_identity"
	application = "azuread_application"
)

// guids tell by a field's path whose GUID it holds. The first that fits counts.
var guids = []struct {
	path            *regexp.Regexp
	resource, reads string
}{
	{regexp.MustCompile(`identity[._]client_id$`), identity, "client_id"},
	{regexp.MustCompile(`(^|[._])(client|application)_id$`), application, "client_id"},
	{regexp.MustCompile(`group_object_ids?$`), "azuread_group", declare.ReadPrincipal},
	{regexp.MustCompile(`(^|[._])(object|principal)_ids?$`), identity, declare.ReadPrincipal},
	{regexp.MustCompile(`(^|[._])subscription_ids?$`), "azurerm_subscription", "subscription_id"},
}

var idName = regexp.MustCompile(`(^|_)(resource_)?ids?$`)

// IsID reports whether a field's name says that it holds IDs.
func IsID(f *kind.Field) bool { return idName.MatchString(f.Name) }

// Source returns what usually fills a field of azurerm's for which References has no proof. Its
// name must tell, and its validator must not object. One that takes any resource's ID has no usual target.
func (a *Azurerm) Source(name string, f *kind.Field) (_ declare.Source, found bool) {
	if a.resources[name] == nil || !IsID(f) {
		return declare.Source{}, false
	}
	for _, guid := range guids {
		if guid.path.MatchString(f.Path) {
			return declare.ValueOf(guid.resource, guid.reads), f.Accepts(Subscription)
		}
	}
	if target := a.namesake(name, f); target != "" {
		return declare.IDOf(target), true
	}
	return declare.AnyID(), f.Accepts(ForeignID) && !f.Accepts("example")
}

// namesake returns the resource that a field is named after, or "". The field may leave out the words that start the
// name of its own resource, as an API's version_set_id does, or put others first, as source_application_security_group_ids does.
func (a *Azurerm) namesake(own string, f *kind.Field) string {
	stem := idName.ReplaceAllString(f.Name, "")
	var candidates []string
	for prefix := own; strings.Contains(prefix, "_"); prefix = prefix[:strings.LastIndexByte(prefix, '_')] {
		candidates = append(candidates, prefix+"_"+stem)
	}
	for rest := stem; rest != ""; _, rest, _ = strings.Cut(rest, "_") {
		candidates = append(candidates, "azurerm_"+rest)
	}
	for _, name := range candidates {
		if target := a.resources[name]; target != nil && name != own && target.sample != "" && f.Accepts(target.sample) {
			return name
		}
	}
	return ""
}

// Refuses reports whether a field is known to refuse the IDs of a resource.
func (a *Azurerm) Refuses(f *kind.Field, target string) bool {
	r := a.resources[target]
	return r != nil && strings.HasPrefix(r.sample, "/") && !f.Accepts(r.sample)
}
