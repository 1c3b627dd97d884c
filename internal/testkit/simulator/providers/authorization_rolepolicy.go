package providers

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const rolePolicyType = "Microsoft.Authorization/roleManagementPolicies"

// defaultPolicyRules returns those that every role has at every scope. A rule's ID tells its type, its caller and its level.
func defaultPolicyRules() []arm.Object {
	rules := arm.JSON(`{"rules": [
		{"id": "Expiration_Admin_Eligibility", "isExpirationRequired": true, "maximumDuration": "P365D"},
		{"id": "Expiration_Admin_Assignment", "isExpirationRequired": true, "maximumDuration": "P180D"},
		{"id": "Expiration_EndUser_Assignment", "isExpirationRequired": true, "maximumDuration": "PT8H"},
		{"id": "Enablement_Admin_Eligibility", "enabledRules": []},
		{"id": "Enablement_Admin_Assignment", "enabledRules": ["Justification"]},
		{"id": "Enablement_EndUser_Assignment", "enabledRules": ["Justification"]},
		{"id": "AuthenticationContext_EndUser_Assignment", "isEnabled": false, "claimValue": ""},
		{"id": "Approval_EndUser_Assignment", "setting": {"isApprovalRequired": false, "isApprovalRequiredForExtension": false,
			"isRequestorJustificationRequired": true, "approvalMode": "SingleStage", "approvalStages": [
				{"approvalStageTimeOutInDays": 1, "isApproverJustificationRequired": true, "escalationTimeInMinutes": 0, "isEscalationEnabled": false}]}}]}`).Objects("rules")
	for _, event := range []string{"Admin_Eligibility", "Admin_Assignment", "EndUser_Assignment"} {
		for _, recipient := range []string{"Admin", "Requestor", "Approver"} {
			rules = append(rules, arm.Object{
				"id": "Notification_" + recipient + "_" + event, "notificationType": "Email", "recipientType": recipient,
				"isDefaultRecipientsEnabled": true, "notificationLevel": "All",
			})
		}
	}
	for _, rule := range rules {
		words := strings.Split(rule.Text("id"), "_")
		rule["ruleType"] = "RoleManagementPolicy" + words[0] + "Rule"
		rule.Set("target", arm.Object{"caller": words[len(words)-2], "level": words[len(words)-1], "operations": []string{"All"}})
	}
	return rules
}

// rolePolicy returns the policy of a role at a scope, which is stored when it is first needed.
func rolePolicy(s *arm.Store, scope arm.ID, role string) *arm.Resource {
	name := uuid.NewSHA1(uuid.NameSpaceURL, []byte(scope.Key()+"|"+strings.ToLower(role)))
	id := scope.Child("providers/" + rolePolicyType + "/" + name.String())
	if policy := s.Get(id); policy != nil {
		return policy
	}
	return s.Save(id, arm.Object{"properties": arm.Object{"scope": scope.String(), "isOrganizationDefault": false, "rules": defaultPolicyRules()}}.Clone())
}

// policyRule returns the rule with an ID, or nil.
func policyRule(policy arm.Object, id string) arm.Object {
	rules := policy.Objects("properties.rules")
	if i := slices.IndexFunc(rules, func(rule arm.Object) bool { return rule.Text("id") == id }); i >= 0 {
		return rules[i]
	}
	return nil
}

func listRolePolicies(q *arm.Request) *arm.Reply {
	wanted := arm.ParseID(filterValue(q, "roleDefinitionId")).Name
	var policies []*arm.Resource
	for _, role := range tenantRoles(q) {
		if assignable(role, q.ID.Parent()) && (wanted == "" || strings.EqualFold(wanted, role.ID.Name)) {
			policies = append(policies, rolePolicy(q.Store, q.ID.Parent(), role.ID.Name))
		}
	}
	slices.SortFunc(policies, func(a, b *arm.Resource) int { return strings.Compare(a.ID.Key(), b.ID.Key()) })
	return q.Page(policies, q.Store.Read)
}

// mergePolicyRules replaces the rules that an update names, and keeps the others.
func mergePolicyRules(w *arm.Write) *arm.Error {
	if w.Old == nil {
		return w.Store.Missing(w.ID)
	}
	rules := w.Old.Clone().Objects("properties.rules")
	for i, rule := range rules {
		if given := policyRule(w.Input, rule.Text("id")); given != nil {
			given.Fill(rule)
			rules[i] = given
		}
	}
	w.Body.Set("properties.rules", rules)
	w.Body.Set("properties.lastModifiedDateTime", arm.Now())
	return nil
}
