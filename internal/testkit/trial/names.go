package trial

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/generator/derive"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const (
	// runTag holds the run's name on each of its resource groups.
	runTag = "provider-azure-run"
	// distinctLength is that from which a name is replaced even inside a longer word.
	distinctLength = 12
)

var (
	// word matches a name, with the dot that would make it a later part of a host's name.
	word = regexp.MustCompile(`\.?[A-Za-z0-9_-]+`)
	// inGroup matches the ID template of a group, or of what lies directly in one.
	inGroup = regexp.MustCompile(`(?i)/resourceGroups/\{[^}]*\}(/providers/[^/]+/[^/]+/\{[^}]*\})?$`)

	// The examples' stand-ins. anyID has whatever meaning its field gives it.
	anySubscription = regexp.MustCompile(`(?i)` + derive.Subscription + `|(/subscriptions/)00000000-0000-0000-0000-000000000000`)
	anyTenant       = regexp.MustCompile(`7e4a0000-0000-4000-8000-000000000001`)
	anyPrincipal    = regexp.MustCompile(`0b1ec700-0000-4000-8000-0{11}\d`)
	anyID           = "11111111-1111-4111-8111-111111111111"

	// kubernetesKeys hold what Azure never sees, and what a name could equal by chance.
	kubernetesKeys = []string{"apiVersion", "kind", "namespace", "providerConfigRef", "key"}
)

// consonants makes letters that spell none of the words that Azure reserves.
func consonants(n int, seed ...string) string {
	const alphabet = "bcdfghjklmnpqrstvwz"
	sum := sha256.Sum256([]byte(strings.Join(seed, "\x00")))
	letters := sum[:n]
	for i, b := range letters {
		letters[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(letters)
}

// mark begins every name of the run.
func (who identity) mark() string { return consonants(7, strings.ToLower(who.subscription), who.run) }

// localize gives fresh names to a file's groups and to what lies directly in them, which
// includes all that must be unique across Azure. Each has 12 small letters, as the generated
// examples' names do. Place tells the file from the run's others.
func (who identity) localize(file string, written []manifest.Object, place string) example {
	e, fresh := example{file: file}, map[string]string{}
	for _, o := range written {
		d, _ := declarationOf(o)
		name := azureName(o, d)
		// A DNS zone's name, or a UUID, has to keep its form.
		plain := name != "" && word.FindString(name) == name && uuid.Validate(name) != nil
		if plain && fresh[name] == "" && slices.ContainsFunc(d.Identity.Templates, inGroup.MatchString) {
			fresh[name] = who.mark() + consonants(5, place, name)
			e.renamed = append(e.renamed, [2]string{name, fresh[name]})
		}
	}
	replace := func(key, text string) string { return who.fill(key, rename(text, e.renamed)) }
	for _, o := range written {
		update := updateOf(o)
		if o.Unstructured = o.DeepCopy(); o.GetKind() != "Namespace" {
			rewrite(o.Object, "", replace)
		}
		if update != nil {
			meta.AddAnnotations(o, map[string]string{managed.LifecycleUpdate: values.Format(rewrite(update, "", replace))})
		}
		if d, _ := declarationOf(o); d.Resource == groupResource {
			e.addGroup(o, d, who.run)
		}
		e.objects = append(e.objects, o)
	}
	return e
}

func (e *example) addGroup(o manifest.Object, d declare.Declaration, run string) {
	values.Set(o.Object, "spec.forProvider.tags."+runTag, run)
	e.groups = append(e.groups, azureName(o, d))
}

// rename replaces the names that stand in a text as words, as in an ID, a URL or JSON.
func rename(text string, renamed [][2]string) string {
	return word.ReplaceAllStringFunc(text, func(found string) string {
		if i := slices.IndexFunc(renamed, func(pair [2]string) bool { return pair[0] == found }); i >= 0 {
			return renamed[i][1]
		}
		for _, pair := range renamed {
			if len(pair[0]) >= distinctLength {
				found = strings.ReplaceAll(found, pair[0], pair[1])
			}
		}
		return found
	})
}

// fill replaces the placeholders in the value of a field.
func (who identity) fill(key, text string) string {
	switch {
	case text == anyID && key == "tenantId":
		return who.tenant
	case text == anyID && (key == "principalId" || key == "objectId"):
		return who.principal
	}
	text = anySubscription.ReplaceAllString(text, "${1}"+who.subscription)
	return anyPrincipal.ReplaceAllLiteralString(anyTenant.ReplaceAllLiteralString(text, who.tenant), who.principal)
}

// rewrite replaces each string in place, given the key that holds it or its list.
func rewrite(v any, key string, replace func(key, text string) string) any {
	switch v := v.(type) {
	case string:
		return replace(key, v)
	case []any:
		for i, item := range v {
			v[i] = rewrite(item, key, replace)
		}
	case values.Block:
		for name, item := range v {
			if !slices.Contains(kubernetesKeys, name) {
				v[name] = rewrite(item, name, replace)
			}
		}
	}
	return v
}
