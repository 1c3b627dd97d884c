package packages

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/model/family"
)

var (
	// These match an import, and capture its path and the names that it binds.
	dottedImport = regexp.MustCompile(`(?m)^[ \t]*import[ \t]+(?P<path>[\w.]+)(?:[ \t]+as[ \t]+(?P<alias>\w+))?`)
	goImport     = regexp.MustCompile(`(?m)^[ \t]*(?:import[ \t]+)?(?P<alias>[\w.]+)?[ \t]*"(?P<path>[\w./-]+)"[ \t\r]*(?://.*)?$`)
	fromImport   = regexp.MustCompile(`(?m)^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]+(\([^)]*|.*)`)
	boundName    = regexp.MustCompile(`#.*|(\w+|\*)(?:\s+as\s+(\w+))?`)

	// modelPath matches the models that a project generates. KCL's have azurem for m.azure.
	modelPath = regexp.MustCompile(`\bio\.upbound\.(m\.)?(azure|azuread)(m)?((?:\.\w+)*)$`)
	// typesPath matches a provider's Go types.
	typesPath = regexp.MustCompile(`\.provider-(?:upjet-)?(azure|azuread)(?:\.v\d+)?\.apis(?:\.(cluster|namespaced))?((?:\.\w+)*\.v\d\w*)$`)
	// kclFile matches a file that KCL makes of a CRD, and kclModule a module of those, with all groups in one package.
	kclFile   = regexp.MustCompile(`\.((?:[a-z0-9]+_)?azure(?:ad)?(?:_m)?_upbound_io)_v\d[a-z0-9]*_(\w+)$`)
	kclModule = regexp.MustCompile(`^crossplane_provider_(?:upjet_)?azure(?:ad)?\b`)
	version   = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

	// use matches the use of an imported name, and the brace that makes a value of it.
	use = regexp.MustCompile(`\b([a-zA-Z_]\w*)\.(\w+)([ \t]*\{)?`)
	// partOfKind matches the names of a kind's nested types and of its list.
	partOfKind = regexp.MustCompile(`Spec|Status|Parameters|Observation|Provider|List$|UpboundIo`)
)

// An importing is one name that an import binds.
type importing struct {
	path, alias string
	offset      int
}

func importsOf(source string) []importing {
	var all []importing
	add := func(path, alias string, offset int) {
		path = strings.ReplaceAll(path, "/", ".")
		all = append(all, importing{path, cmp.Or(alias, path[strings.LastIndex(path, ".")+1:]), offset})
	}
	for _, form := range []*regexp.Regexp{dottedImport, goImport} {
		for _, at := range form.FindAllStringSubmatchIndex(source, -1) {
			add(submatch(source, at, form.SubexpIndex("path")), submatch(source, at, form.SubexpIndex("alias")), at[0])
		}
	}
	for _, at := range fromImport.FindAllStringSubmatchIndex(source, -1) {
		for _, name := range boundName.FindAllStringSubmatch(submatch(source, at, 2), -1) {
			if path := submatch(source, at, 1); name[1] == "*" {
				add(path, ".", at[0])
			} else if name[1] != "" {
				add(path+"."+name[1], name[2], at[0])
			}
		}
	}
	return all
}

// imported finds the kinds that a source takes from typed models. An import
// of a whole group counts only for the kinds that are used.
func imported(source string) []sighting {
	var found []sighting
	groups := map[string]sets.Set[string]{}
	for _, i := range importsOf(source) {
		switch group, kind := modelOf(i.path); {
		case group == "" && kclModule.MatchString(i.path):
			found = append(found, sight("", "", i.offset))
		case group == "":
		case kind != "" || i.alias == ".":
			found = append(found, sight(group, cmp.Or(shipped()[group][kind], kind), i.offset))
		default:
			groups[i.alias] = sets.New(group).Union(groups[i.alias])
		}
	}
	for _, at := range use.FindAllStringSubmatchIndex(source, -1) {
		candidates, name := sets.List(groups[submatch(source, at, 1)]), submatch(source, at, 2)
		before := len(found)
		for _, group := range candidates {
			if kind := shipped()[group][strings.ToLower(name)]; kind != "" {
				found = append(found, sight(group, kind, at[0]))
			}
		}
		if len(found) == before && len(candidates) > 0 && submatch(source, at, 3) != "" && !partOfKind.MatchString(name) {
			found = append(found, sight(candidates[0], name, at[0])) // It is made as a kind is, and the family lacks it.
		}
	}
	return found
}

// modelOf returns the API group of an import's dotted path, or "". If the path
// goes down to one kind, it returns that too, in lower case.
func modelOf(path string) (group, kind string) {
	if match := kclFile.FindStringSubmatch(path); match != nil {
		return strings.ReplaceAll(match[1], "_", "."), strings.ReplaceAll(match[2], "_", "")
	}
	var provider, rest string
	var namespaced bool
	if match := modelPath.FindStringSubmatch(path); match != nil {
		provider, namespaced, rest = match[2], match[1]+match[3] != "", match[4]
	} else if match := typesPath.FindStringSubmatch(path); match != nil {
		provider, namespaced, rest = match[1], match[2] == "namespaced", strings.TrimPrefix(match[3], ".azure.")
		if below, entras := strings.CutPrefix(rest, ".azuread."); entras {
			provider, rest = family.Entra, below
		}
	} else {
		return "", ""
	}
	group = family.InScope(provider+".upbound.io", namespaced)
	// What is left is [service] [kind] [version] [name], where the name is a kind's if none came before.
	parts := strings.Split(strings.ToLower(strings.TrimPrefix(rest, ".")), ".")
	if first := parts[0]; first != "" && !version.MatchString(first) && isService(group, parts) {
		group, parts = first+"."+group, parts[1:]
	}
	if parts = slices.DeleteFunc(parts, version.MatchString); len(parts) > 0 {
		kind = parts[0]
	}
	return group, kind
}

// isService reports whether a path starts with a service, and not with a kind of the domain's own group.
func isService(domain string, parts []string) bool {
	hasKind := len(parts) > 1 && !version.MatchString(parts[1])
	return hasKind || shipped()[domain][parts[0]] == ""
}
