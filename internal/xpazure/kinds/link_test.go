package kinds

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

func TestWhichKindsGiveWhatAReferenceReads(t *testing.T) {
	with := func(member string, fields ...*kind.Field) *kind.Kind {
		return &kind.Kind{Entry: kind.Entry{Member: member}, Fields: fields}
	}
	objectID, principalID := &kind.Field{Name: "object_id"}, &kind.Field{Name: "principal_id"}
	for reason, tc := range map[string]struct {
		kind  *kind.Kind
		reads string
		want  bool
	}{
		"all have an ID":                        {with("storage"), declare.ReadID, true},
		"and a name":                            {with("storage"), declare.ReadName, true},
		"some have an attribute":                {with(family.Entra, objectID), "object_id", true},
		"and others don't":                      {with("storage"), "object_id", false},
		"a principal may be an attribute":       {with("storage", principalID), declare.ReadPrincipal, true},
		"or an identity's":                      {with("storage", &kind.Field{Name: "identity", Fields: kind.Fields{principalID}}), declare.ReadPrincipal, true},
		"or an object of the directory":         {with(family.Entra, objectID), declare.ReadPrincipal, true},
		"but no other object ID is a principal": {with("storage", objectID), declare.ReadPrincipal, false},
	} {
		if got := gives(tc.kind, tc.reads); got != tc.want {
			t.Errorf("%s: got %t", reason, got)
		}
	}
}
