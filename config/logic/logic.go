// Package logic declares the kinds of provider-azure-logic.
package logic

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_logic_app_action_custom", inWorkflow),
		Resource("azurerm_logic_app_action_http", inWorkflow, Sensitive("headers", "uri")),
		Resource("azurerm_logic_app_integration_account", FullID(), NoRef("integration_service_environment_id")),
		Resource("azurerm_logic_app_integration_account_agreement"),
		Resource("azurerm_logic_app_integration_account_assembly", Sensitive("content_link_uri"), NotReturned("content")),
		Resource("azurerm_logic_app_integration_account_batch_configuration", TwoVersions(), FullID()),
		Resource("azurerm_logic_app_integration_account_certificate"),
		Resource("azurerm_logic_app_integration_account_map", NotReturned("content")),
		Resource("azurerm_logic_app_integration_account_partner"),
		Resource("azurerm_logic_app_integration_account_schema", NotReturned("content")),
		Resource("azurerm_logic_app_integration_account_session"),
		Resource("azurerm_logic_app_trigger_custom",
			Sensitive("callback_url"), inWorkflow,
			Example("body", `{"recurrence":{"frequency":"Day","interval":1},"type":"Recurrence"}`),
		),
		Resource("azurerm_logic_app_trigger_http_request", Sensitive("callback_url"), inWorkflow, triggerOfType("Request")),
		Resource("azurerm_logic_app_trigger_recurrence", TwoVersions(), inWorkflow, triggerOfType("Recurrence")),
		Resource("azurerm_logic_app_workflow",
			TwoVersions(), Sensitive("parameters"), SameWhen("parameters", sameJSON),
			SameWhen("workflow_parameters", sameJSON), Hooked("spare-secure-parameters"),
		),
	}
}

// inWorkflow is for actions and triggers. azurerm puts their workflow back without its state, and after a delete without its identity.
var inWorkflow = Carries("identity.type", "identity.userAssignedIdentities", "properties.state")

// triggerOfType is for triggers whose read takes others for its own, as a polling one for a recurrence.
func triggerOfType(want string) Option {
	return OfSortInParent("2019-05-01", func(workflow values.Block, name string) string {
		triggers, _ := values.Get(workflow, "properties.definition.triggers").(values.Block)
		trigger, _ := triggers[name].(values.Block)
		if have := values.String(trigger, "type"); have != "" && !strings.EqualFold(have, want) {
			return fmt.Sprintf("its type is %q", have)
		}
		return ""
	})
}

// sameJSON compares parameters, of which azurerm writes the objects and arrays anew.
func sameJSON(want, have string) bool {
	var a, b any
	return strings.ContainsAny(want, "{[") && json.Unmarshal([]byte(want), &a) == nil && json.Unmarshal([]byte(have), &b) == nil && reflect.DeepEqual(a, b)
}
