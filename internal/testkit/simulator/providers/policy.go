package providers

import (
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	policyDefinitionType = "Microsoft.Authorization/policyDefinitions"
	policySetType        = "Microsoft.Authorization/policySetDefinitions"
	policyAssignmentType = "Microsoft.Authorization/policyAssignments"
)

// policy is the part of Microsoft.Authorization that Azure Policy serves. It
// keeps policies and evaluates none. References to built-in definitions are
// accepted unchecked, and those definitions can't be read.
func policy() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: policyDefinitionType, Stateless: true, Update: created,
		Defaults: arm.JSON(`{"properties": {"policyType": "Custom", "mode": "Indexed", "version": "1.0.0"}}`),
		Missing:  missingPolicy,
		Prepare:  stampPolicy,
		Guard:    guardPolicy("InvalidDeletePolicyDefinitionRequest"),
	}, {
		Name: policySetType, Stateless: true,
		Defaults: arm.JSON(`{"properties": {"policyType": "Custom", "version": "1.0.0"}}`),
		Missing:  missing("PolicySetDefinitionNotFound", "The policy set definition '{name}' could not be found."),
		Prepare: func(w *arm.Write) *arm.Error {
			for _, member := range w.Body.Objects("properties.policyDefinitions") {
				member.Default("policyDefinitionReferenceId", randomLabel(19))
				member.Default("definitionVersion", "1.*.*")
			}
			return stampPolicy(w)
		},
		Guard: guardPolicy("InvalidDeletePolicySetDefinitionRequest"),
	}, {
		Name: policyAssignmentType, Stateless: true, Extension: true, Update: created, Delete: withBody,
		Defaults: arm.JSON(`{"properties": {"enforcementMode": "Default"}}`),
		Missing:  missing("PolicyAssignmentNotFound", "The policy assignment '{name}' is not found."),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Set("properties.scope", w.ID.Parent().String())
			return stampPolicy(w)
		},
	}, {
		Name: "Microsoft.Authorization/policyExemptions", Stateless: true, Extension: true,
		Missing: missing("PolicyExemptionNotFound", "The policy exemption '{name}' is not found."),
		Prepare: func(w *arm.Write) *arm.Error {
			if id := arm.ParseID(w.Body.Text("properties.policyAssignmentId")); w.Store.Get(id) == nil {
				return badRequest("PolicyAssignmentNotFound", "The policy assignment '%s' is not found.", id.Name)
			}
			return nil
		},
	}}}
}

var missingPolicy = missing("PolicyDefinitionNotFound", "The policy definition '{name}' could not be found.")

// usedPolicies returns the definitions that a set or an assignment refers to.
func usedPolicies(body arm.Object) []arm.ID {
	var ids []arm.ID
	for _, user := range append(body.Objects("properties.policyDefinitions"), body.Object("properties")) {
		if id := user.Text("policyDefinitionId"); id != "" {
			ids = append(ids, arm.ParseID(id))
		}
	}
	return ids
}

// stampPolicy checks a write's references, and adds the authors that Azure keeps among the user's metadata.
func stampPolicy(w *arm.Write) *arm.Error {
	for _, id := range usedPolicies(w.Body) {
		if builtIn := id.Parent().String() == ""; !builtIn && w.Store.Get(id) == nil {
			return badRequest("PolicyDefinitionNotFound", "The policy definition '%s' could not be found.", id)
		}
	}
	w.Keep("properties.metadata.createdBy", w.Caller.ObjectID)
	w.Keep("properties.metadata.createdOn", arm.Now())
	if w.Old != nil {
		w.Body.Set("properties.metadata.updatedBy", w.Caller.ObjectID)
		w.Body.Set("properties.metadata.updatedOn", arm.Now())
	}
	return nil
}

func guardPolicy(code string) func(*arm.Request, *arm.Resource) *arm.Error {
	return func(q *arm.Request, definition *arm.Resource) *arm.Error {
		for _, user := range append(q.Store.OfType(policySetType), q.Store.OfType(policyAssignmentType)...) {
			for _, id := range usedPolicies(user.Body) {
				if strings.EqualFold(id.String(), definition.ID.String()) {
					return badRequest(code, "The definition '%s' cannot be deleted. It is referenced by '%s'.", definition.ID.Name, user.ID)
				}
			}
		}
		return nil
	}
}
