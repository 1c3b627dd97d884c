package controller

import (
	"errors"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

func TestKindIsGoing(t *testing.T) {
	things := schema.GroupResource{Resource: "things"}
	forbidden := func(text string) error { return apierrors.NewForbidden(things, "a", errors.New(text)) }
	for reason, c := range map[string]struct {
		answer       error
		going, known bool
	}{
		"the create got as far as storage": {apierrors.NewAlreadyExists(things, "a"), false, true},
		"or as far as a policy":            {forbidden(`admission webhook "x" denied the request`), false, true},
		"the CRD is terminating":           {forbidden("create not allowed while custom resource definition is terminating"), true, true},
		"our role has gone first":          {forbidden(`User "p" cannot create resource "things"`), false, false},
		"the kind has gone altogether":     {apierrors.NewNotFound(things, ""), false, false},
		"no answer":                        {errors.New("connection refused"), false, false},
	} {
		if going, known := kindIsGoing(c.answer); going != c.going || known != c.known {
			t.Errorf("%s: got going %t, known %t", reason, going, known)
		}
	}
}

func TestTheFirstToCreateKeepsItsClaimAndWakesTheOther(t *testing.T) {
	var woken []key
	c := claims{wake: func(k key) { woken = append(woken, k) }}
	older, younger := key{NamespacedName: types.NamespacedName{Name: "a"}}, key{NamespacedName: types.NamespacedName{Name: "b"}}
	create := func(k key) (outranked bool) {
		_, outranked = c.enter(k, ownership.Claim{Resource: "r", Object: k.Name}, ownership.Claim{Resource: "r", Object: k.Name, Tenure: record.Owned})
		return outranked
	}
	if create(younger) || !create(older) || !create(older) || woken != nil {
		t.Fatalf("both or neither may create; woken: %v", woken)
	}
	if c.set(younger, ownership.Claim{}); !slices.Equal(woken, []key{older}) || create(older) {
		t.Errorf("the other does not get its turn; woken: %v", woken)
	}
	if c.set(older, ownership.Claim{}); len(c.byResource)+len(c.byObject) > 0 {
		t.Error("withdrawn claims are kept")
	}
}
