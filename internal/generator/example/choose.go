package example

import (
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/generator/derive"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

const guid = "11111111-1111-4111-8111-111111111111"

// hints give the likely values of fields by their names. Many fields have no
// validator that could tell.
var hints = []struct {
	name   *regexp.Regexp
	values []string
}{
	{regexp.MustCompile(`locations?$`), []string{"westeurope"}},
	{regexp.MustCompile(`(tenant|object|principal|client|application)_ids?$`), []string{guid}},
	{regexp.MustCompile(`computer_name_prefix$`), []string{"example"}},
	{regexp.MustCompile(`prefix(es)?$|cidrs?$|address_space$`), []string{"10.0.0.0/24"}},
	{regexp.MustCompile(`email`), []string{"team@example.com"}},
	{regexp.MustCompile(`(^|_)ip$|ip_address(es)?$|_address(es)?$`), []string{"10.0.0.4"}},
	{regexp.MustCompile(`share_url$`), []string{"https://example.file.core.windows.net/example"}},
	{regexp.MustCompile(`container_url$`), []string{"https://example.blob.core.windows.net/example"}},
	{regexp.MustCompile(`(ur[il]s?|issuer)$`), []string{"https://example.com"}},
	{regexp.MustCompile(`(fqdns?|host_?name|domain_name)$`), []string{"www.example.com."}},
	{regexp.MustCompile(`password|secret$|shared_key$`), []string{"Replace-th1s-Value"}},
	{regexp.MustCompile(`vm_size$|machine_size$`), []string{"Standard_D2s_v5"}},
	{regexp.MustCompile(`ports?$|port_ranges?$`), []string{"443"}},
	{regexp.MustCompile(`duration$`), []string{"P7D"}},
	{regexp.MustCompile(`time_intervals$`), []string{"R/2030-01-01T00:00:00+00:00/P1D"}},
}

// texts are tried in turn on a validator that refuses a plain name.
var texts = []string{
	guid, "10.0.0.4", "10.0.0.0/24", "2001:db8::4", "https://example.com", "www.example.com", "2030-01-01T00:00:00Z",
	"PT5M", "P7D", "{}", "ZXhhbXBsZQ==", "1", "https://example.vault.azure.net/keys/example/00000000000000000000000000000001",
	"https://example.vault.azure.net/secrets/example", derive.ForeignID,
}

var numbers = []float64{1, 2, 4, 5, 10, 30, 60, 100, 128, 443, 1000, 2048, 65000, 0}

// plainWords are the allowed values that ask least of other fields, the best first.
var plainWords = []string{"SystemAssigned", "Standard", "LRS", "LocallyRedundant", "Tcp", "Allow", "Static"}

// choose returns a value for a scalar, or for an item of a list or map. If the
// validator accepts none, it returns one for the validator to complain about.
func (o *object) choose(f *kind.Field) any {
	switch item := f.ItemType(); {
	case item == schema.TypeBool:
		return false
	case f.Schema.Opaque && item == schema.TypeString:
		return o.guess(f)
	case f.Schema.Opaque:
		return numbers[0]
	case item == schema.TypeString:
		return firstAccepted(f, slices.DeleteFunc(o.candidates(f), func(v string) bool { return o.Closes(f, v) }))
	default:
		return firstAccepted(f, slices.Concat(numbers, derive.Literals[float64](o.stack.Azurerm, o.Resource, f.Path)))
	}
}

// guess returns a text for a field whose validator is not known.
func (o *object) guess(f *kind.Field) string {
	if strings.HasSuffix(f.Name, "principal_name") || strings.Contains(f.Name, "email") {
		return o.name + "@example.com"
	}
	return append(hinted(f), o.name)[0]
}

func hinted(f *kind.Field) (likely []string) {
	for _, hint := range hints {
		if hint.name.MatchString(f.Name) {
			likely = append(likely, hint.values...)
		}
	}
	return likely
}

func firstAccepted[T any](f *kind.Field, candidates []T) T {
	return candidates[max(0, slices.IndexFunc(candidates, func(v T) bool { return f.Accepts(v) }))]
}

func (o *object) candidates(f *kind.Field) []string {
	if allowed := slices.DeleteFunc(f.Allowed(), func(v string) bool { return v == "" }); len(allowed) > 0 {
		return slices.Concat(plainWords, allowed)
	}
	return slices.Concat(hinted(f), o.stack.Azurerm.IDs(o.Resource, f), []string{o.name}, texts, derive.Literals[string](o.stack.Azurerm, o.Resource, f.Path))
}
