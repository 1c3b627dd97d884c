package providers

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A pimGrant is one of the two sorts of assignment in Privileged Identity Management: "Assignment" or "Eligibility".
// A request makes or removes its schedule at once. Schedules don't expire, and grant nothing.
type pimGrant string

func (g pimGrant) schedules() string { return "Microsoft.Authorization/role" + string(g) + "Schedules" }

func (g pimGrant) requests() string {
	return "Microsoft.Authorization/role" + string(g) + "ScheduleRequests"
}

func privilegedIdentity() arm.Provider {
	p := arm.Provider{
		Types:  []arm.Type{{Name: rolePolicyType, Implicit: true, Stateless: true, Prepare: mergePolicyRules}},
		Routes: map[string]arm.Handler{"GET " + rolePolicyType: listRolePolicies},
	}
	for _, g := range []pimGrant{"Assignment", "Eligibility"} {
		p.Types = append(p.Types,
			arm.Type{Name: g.schedules(), Stateless: true, Extension: true},
			arm.Type{Name: g.requests(), Stateless: true, Extension: true, Implicit: true, Update: created, Prepare: g.prepareRequest, Stored: g.carryOut},
		)
	}
	return p
}

// schedule returns the one that gives the request's role to its principal at its scope, or nil.
func (g pimGrant) schedule(w *arm.Write) *arm.Resource {
	for _, r := range w.Store.Children(w.ID.Parent(), g.schedules()) {
		if assignedRole(r.Body) == assignedRole(w.Body) && strings.EqualFold(r.Body.Text("properties.principalId"), w.Body.Text("properties.principalId")) {
			return r
		}
	}
	return nil
}

func (g pimGrant) prepareRequest(w *arm.Write) *arm.Error {
	scope, role, request := w.ID.Parent(), assignedRole(w.Body), w.Body.Object("properties")
	switch action := request.Text("requestType"); {
	case findRole(w.Request, role) == nil:
		return badRequest("RoleNotFound", "The role is not found.")
	case uuid.Validate(request.Text("principalId")) != nil:
		return badRequest("SubjectNotFound", "The subject is not found.")
	case action == "AdminRemove" && g.schedule(w) == nil:
		return badRequest("RoleAssignmentDoesNotExist", "The Role assignment does not exist.")
	case action == "AdminRemove":
		request["status"] = "Revoked"
	case action != "AdminAssign":
		return badRequest("NotSimulated", "The simulator has no rule for a request of the type %q.", action)
	case g.schedule(w) != nil:
		return badRequest("RoleAssignmentExists", "The Role assignment already exists.")
	default:
		request.Default("scheduleInfo.startDateTime", arm.Now())
		if failed := g.brokenRules(rolePolicy(w.Store, scope, role).Body, request); len(failed) > 0 {
			return badRequest("RoleAssignmentRequestPolicyValidationFailed", "The following policy rules failed: %q", failed)
		}
		request["status"] = "Provisioned"
	}
	request["scope"], request["roleDefinitionId"] = scope.String(), roleID(scope, role).String()
	request["principalType"], request["requestorId"], request["createdOn"] = "User", w.Caller.ObjectID, arm.Now()
	request.Default("ticketInfo", arm.Object{})
	return nil
}

// brokenRules checks a request's end and justification against the role's policy.
func (g pimGrant) brokenRules(policy, request arm.Object) (failed []string) {
	expiration := policyRule(policy, "Expiration_Admin_"+string(g))
	start, end := schedulePeriod(request)
	if expiration.Bool("isExpirationRequired") && (end.IsZero() || end.Sub(start) > pimDuration(expiration.Text("maximumDuration"))) {
		failed = append(failed, "ExpirationRule")
	}
	if slices.Contains(policyRule(policy, "Enablement_Admin_"+string(g)).Texts("enabledRules"), "Justification") && request.Text("justification") == "" {
		failed = append(failed, "JustificationRule")
	}
	return failed
}

var daysAndHours = regexp.MustCompile(`^P(?:(\d+)D)?(?:T(\d+)H)?$`)

// pimDuration reads an ISO 8601 duration of days and hours. It is zero for any other text.
func pimDuration(text string) time.Duration {
	match := daysAndHours.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	days, _ := strconv.Atoi(match[1]) // A part that is left out counts as zero.
	hours, _ := strconv.Atoi(match[2])
	return time.Duration(24*days+hours) * time.Hour
}

// schedulePeriod returns when the requested assignment starts and ends. A permanent one has the zero time as its end.
func schedulePeriod(request arm.Object) (start, end time.Time) {
	start, _ = time.Parse(time.RFC3339, request.Text("scheduleInfo.startDateTime"))
	if duration := pimDuration(request.Text("scheduleInfo.expiration.duration")); duration > 0 {
		return start, start.Add(duration)
	}
	end, _ = time.Parse(time.RFC3339, request.Text("scheduleInfo.expiration.endDateTime"))
	return start, end
}

func (g pimGrant) carryOut(w *arm.Write) {
	request := w.Body.Object("properties")
	if existing := g.schedule(w); existing != nil {
		if request.Text("requestType") == "AdminRemove" {
			w.Store.Remove(existing.ID)
		}
		return
	}
	schedule := pick(request, "scope", "roleDefinitionId", "principalId", "principalType", "status", "createdOn", "condition", "conditionVersion")
	schedule["memberType"], schedule["role"+string(g)+"ScheduleRequestId"] = "Direct", w.ID.String()
	schedule["startDateTime"] = request.Text("scheduleInfo.startDateTime")
	if _, end := schedulePeriod(request); !end.IsZero() {
		schedule["endDateTime"] = end.Format(time.RFC3339)
	}
	if g == "Assignment" {
		schedule["assignmentType"] = "Assigned"
	}
	request["targetRole"+string(g)+"ScheduleId"] = w.ID.Name
	w.Put(w.ID.Parent().Child("providers/"+g.schedules()+"/"+w.ID.Name), arm.Object{"properties": schedule})
}
