package providers

import (
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const streamingJobType = "Microsoft.StreamAnalytics/streamingjobs"

func streamAnalytics() arm.Provider {
	return arm.Provider{Types: []arm.Type{
		{
			Name: streamingJobType, Delete: asyncDelete, Secret: []string{"properties.jobStorageAccount.accountKey"},
			Defaults: arm.JSON(`{"properties": {"compatibilityLevel": "1.0", "dataLocale": "en-US"}}`),
			Prepare: func(w *arm.Write) *arm.Error {
				w.Body.Delete("properties.transformation")
				w.Keep("properties.jobId", uuid.NewString())
				w.Keep("properties.jobState", "Created")
				return nil
			},
			Stored:  replaceJobParts,
			Actions: map[string]arm.Action{"POST start": runStreamingJob("Running"), "POST stop": runStreamingJob("Stopped")},
		},
		{Name: streamingJobType + "/transformations", Stateless: true},
		{Name: streamingJobType + "/inputs", Stateless: true, Prepare: withholdDataSourceSecrets},
		{Name: streamingJobType + "/outputs", Stateless: true, Prepare: withholdDataSourceSecrets},
	}, Routes: map[string]arm.Handler{"GET " + streamingJobType + "/*": expandTransformation}}
}

// replaceJobParts has a PUT replace the whole job: its inputs, outputs, functions and transformation go.
func replaceJobParts(w *arm.Write) {
	if w.Method != http.MethodPut {
		return
	}
	for _, part := range w.Store.Children(w.ID, "") {
		w.Store.Remove(part.ID)
	}
	if transformation := w.Input.Object("properties.transformation"); transformation.Text("name") != "" {
		w.Put(w.ID.Child("transformations/"+transformation.Text("name")), transformation)
	}
}

// expandTransformation shows a job's transformation to a read that asks for it.
func expandTransformation(q *arm.Request) *arm.Reply {
	transformations := q.Store.Children(q.ID, streamingJobType+"/transformations")
	if len(transformations) == 0 || !strings.Contains(q.Query.Get("$expand"), "transformation") {
		return nil
	}
	job := q.Store.Read(q.Store.Get(q.ID)).Clone()
	job.Set("properties.transformation", transformations[0].Body)
	return arm.OK(job)
}

func runStreamingJob(state string) arm.Action {
	return func(q *arm.Request, r *arm.Resource) *arm.Reply {
		r.Body.Set("properties.jobState", state)
		for name, v := range pick(q.Input, "outputStartMode", "outputStartTime") {
			r.Body.Set("properties."+name, v)
		}
		return q.Accepted(accepted.Poll, nil)
	}
}

func withholdDataSourceSecrets(w *arm.Write) *arm.Error {
	source := w.Body.Object("properties.datasource.properties")
	for _, holder := range append(source.Objects("storageAccounts"), source) {
		holder.Delete("accountKey", "apiKey", "password", "refreshToken", "sharedAccessPolicyKey")
	}
	return nil
}
