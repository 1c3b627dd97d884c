package tf

import (
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

var fieldName = regexp.MustCompile("`[a-z][a-z0-9_.,]*`|\"[a-z][a-z0-9_.]*\"|\\b[a-z][a-z0-9.]*_[a-z0-9_.]*[a-z0-9]\\b")

var listIndex = regexp.MustCompile(`\.(\d+|[#%])(\.|$)`)

// PathOf turns one of the SDK's keys, such as rule.0.name, into a field's path.
func PathOf(key string) string {
	for listIndex.MatchString(key) {
		key = listIndex.ReplaceAllString(key, "$2")
	}
	return key
}

// InManifestTerms replaces a provider's field names in a text with manifest paths.
func InManifestTerms(k *kind.Kind, text string) string {
	return fieldName.ReplaceAllStringFunc(text, func(match string) string {
		paths := strings.Split(strings.Trim(match, "`\""), ",")
		for i, path := range paths {
			if k.Fields.Find(PathOf(path)) == nil {
				path = onlyFieldNamed(k, path)
			}
			if path == "" || path == "id" {
				return match
			}
			paths[i] = k.ManifestPath(path)
		}
		return strings.Join(paths, ", ")
	})
}

func onlyFieldNamed(k *kind.Kind, name string) string {
	var paths []string
	for f := range k.Fields.All() {
		if f.Name == name && f.Argument && strings.Contains(name, "_") {
			paths = append(paths, f.Path)
		}
	}
	if len(paths) != 1 {
		return ""
	}
	return paths[0]
}
