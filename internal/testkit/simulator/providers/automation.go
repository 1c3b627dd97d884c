package providers

import (
	"net/http"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const automationType = "Microsoft.Automation/automationAccounts"

// automation has no drafts, and fetches nothing from a content link.
func automation() arm.Provider {
	const source = "properties.source"
	return arm.Provider{
		Types: []arm.Type{{
			Name: automationType + "/runbooks", Secret: []string{"properties.publishContentLink"},
			Actions: map[string]arm.Action{"GET content": func(*arm.Request, *arm.Resource) *arm.Reply { return script("") }},
		}, {
			Name: automationType + "/configurations", Secret: []string{source}, Defaults: arm.JSON(`{"properties": {"state": "Published"}}`),
			Actions: map[string]arm.Action{"GET content": func(_ *arm.Request, r *arm.Resource) *arm.Reply { return script(r.Hidden.Text(source + ".value")) }},
		}, {
			Name: automationType + "/nodeConfigurations", Secret: []string{source},
		}, {
			Name: automationType + "/webhooks", Stateless: true, Secret: []string{"properties.uri"},
		}, {
			Name: automationType + "/jobSchedules", Stateless: true,
			Prepare: func(w *arm.Write) *arm.Error {
				w.Body.Set("properties.jobScheduleId", w.ID.Name)
				return nil
			},
		}},
		Routes: map[string]arm.Handler{
			"POST " + automationType + "/webhooks/*": func(q *arm.Request) *arm.Reply {
				if !strings.EqualFold(q.ID.Name, "generateUri") {
					return nil
				}
				return arm.OK("https://webhook.automation.simulator.test/webhooks?token=" + randomLabel(26))
			},
			"GET " + automationType + "/jobSchedules": listJobSchedules,
		},
	}
}

func script(text string) *arm.Reply {
	return &arm.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/powershell"}}, Body: []byte(text)}
}

// listJobSchedules filters by the names of the runbook and the schedule.
func listJobSchedules(q *arm.Request) *arm.Reply {
	filter := q.Query.Get("$filter")
	return q.Page(slices.DeleteFunc(q.Store.Children(q.ID.Parent(), q.ID.Type), func(link *arm.Resource) bool {
		return slices.ContainsFunc([]string{"runbook", "schedule"}, func(end string) bool {
			clause := "properties/" + end + "/name eq '"
			return strings.Contains(filter, clause) && !strings.Contains(filter, clause+link.Body.Text("properties."+end+".name")+"'")
		})
	}), q.Store.Read)
}
