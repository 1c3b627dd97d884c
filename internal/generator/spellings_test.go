package generator

import (
	"maps"
	"testing"
	"testing/fstest"
)

func TestSpellingsComeFromTypesAlone(t *testing.T) {
	parsed, err := ParserFormats(fstest.MapFS{"internal/services/farming/parse/barn.go": {
		Data: []byte(`fmtString := "/subscriptions/%s/providers/Acme.Farm/Barns/%s/doors/front"`),
	}})
	if err != nil {
		t.Fatal(err)
	}
	got := spellingsIn(append([]string{
		"/subscriptions/{$subscription}/resourceGroups/{group}/providers/Acme.Farm/barns/{name}",
		"{scope}/providers/Acme.Locks/locks/{name}", "/subscriptions/*/providers/*/things/*", "https://{vault}/keys/{name}",
	}, parsed...))
	if want := map[string]string{"acme.farm": "Acme.Farm barns Barns doors", "acme.locks": "Acme.Locks locks"}; !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
