package azuread

import (
	"testing"
	"time"

	"github.com/providerazure/provider-azure/internal/model/values"
)

func TestASearchFindsOnlyAnExactMatch(t *testing.T) {
	s := search{in: "/applications/{application_id}/things", filter: [][2]string{{"name", "name"}}, match: [][2]string{{"scope.id", "scope"}}, id: "{application_id}/thing/"}
	listed := []values.Block{
		{"id": "1", "name": "o'neil's", "scope": values.Block{"id": "/"}},
		{"id": "2", "name": "O'Neil", "scope": values.Block{"id": "/unit"}},
		{"id": "3", "name": "O'Neil", "scope": values.Block{"id": "/"}},
	}
	for scope, want := range map[string]string{"": "a/thing/3", "/": "a/thing/3", "/Unit": "a/thing/2", "/other": ""} {
		got, err := s.find(func(path, version, filter string) ([]values.Block, error) {
			if path != "/applications/a/things" || version != "v1.0" || filter != "name eq 'o''neil'" {
				t.Errorf("it lists %s of %s by %s", path, version, filter)
			}
			return listed, nil
		}, values.Block{"application_id": "/applications/a", "name": "o'neil", "scope": scope})
		if got != want || err != nil {
			t.Errorf("the scope %q: got %q and %v, want %q", scope, got, err, want)
		}
	}
}

func TestARelativeEndBecomesADate(t *testing.T) {
	for _, c := range []struct{ start, relative, want string }{
		{"2030-01-01T01:00:00+01:00", "36h", "2030-01-02T12:00:00Z"},
		{"2030-01-01T00:00:00Z", "", ""},
	} {
		arguments := values.Block{"start_date": c.start, "end_date_relative": c.relative}
		if fixEndDate(arguments); values.String(arguments, "end_date") != c.want {
			t.Errorf("%+v: got %v", c, arguments["end_date"])
		}
	}
	arguments := values.Block{"end_date_relative": "1h"}
	fixEndDate(arguments)
	if end, err := time.Parse(time.RFC3339, values.String(arguments, "end_date")); err != nil || time.Until(end) > time.Hour || time.Until(end) < 0 {
		t.Errorf("an hour from now is %v", arguments["end_date"])
	}
}
