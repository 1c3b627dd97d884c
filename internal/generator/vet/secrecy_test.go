package vet

import (
	"errors"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

func TestNamesThatSuggestACredential(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "shared_key key admin_password client_secret sas_token primary_connection_string service_uri callback_url http_trigger_url secret_key_base64 access_keys",
		false: "key_vault_id key_type public_key public_key_pem partition_key secret_name token_type redirect_url monkey",
	} {
		for name := range strings.FieldsSeq(names) {
			if suggestsCredential(name) != want {
				t.Errorf("%s: want %t", name, want)
			}
		}
	}
}

func TestASuspectFieldNeedsAVerdict(t *testing.T) {
	field := declare.Was(declare.Former{Path: "shared_key", Schema: declare.Text(), Note: "Opens the door."})
	for want, option := range map[string]declare.Option{
		`declare Sensitive("shared_key"), or Harmless`: field,
		"nothing suggests otherwise":                   declare.Harmless("note"),
	} {
		if err := errors.Join(Secrecy(kindtest.Sample(option))...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, verdict := range []declare.Option{declare.Sensitive("shared_key"), declare.Harmless("shared_key")} {
		if mistakes := Secrecy(kindtest.Sample(field, verdict)); mistakes != nil {
			t.Error(mistakes)
		}
	}
}
