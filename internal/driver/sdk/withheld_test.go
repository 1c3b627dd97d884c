package sdk

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func TestAWithheldSecretIsNoDifference(t *testing.T) {
	const known, masked, none = `{"password": "Key=k"}`, `{"password": "Key=****"}`, `{}`
	for reason, c := range map[string]struct{ read, prior, spec, want string }{
		"one that is left out stays":       {`{"password": ""}`, known, known, known},
		"and one that is all stars":        {`{"password": "***"}`, known, known, known},
		"in a block too":                   {`{"network": {}}`, `{"network": {"token": "t"}}`, none, `{"network": {"token": "t"}}`},
		"but a block that is gone is gone": {none, `{"network": {"token": "t"}}`, none, none},
		"another value is Azure's":         {`{"password": "other"}`, known, known, `{"password": "other"}`},
		"no other field is kept":           {`{"note": ""}`, `{"note": "n"}`, none, `{"note": ""}`},
		"a masked one is not known":        {masked, none, known, none},
		"unless an update must echo it":    {masked, none, none, masked},
	} {
		read := kindtest.JSON(c.read)
		keepWithheld(kindtest.Sample().Fields, read, kindtest.JSON(c.prior), kindtest.JSON(c.spec))
		if got, want := values.Format(read), values.Format(kindtest.JSON(c.want)); got != want {
			t.Errorf("%s: got %s, want %s", reason, got, want)
		}
	}
}

func TestANamelessItemAmongSeveralHasNoCounterpart(t *testing.T) {
	only := []any{values.Block{"token": "t"}}
	if counterpart(values.Block{}, true, only) == nil || counterpart(values.Block{}, false, only) != nil {
		t.Error("only an item that is alone may be given the secret of the one that was there")
	}
}
