package credentials

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

const maxRefusalLength = 300

// A refusalError is a token endpoint's answer, cut to what a person needs.
type refusalError struct {
	cause   string
	traceID string
}

func (r *refusalError) Error() string {
	if r.traceID == "" {
		return r.cause
	}
	return fmt.Sprintf("%s (trace %s)", r.cause, r.traceID)
}

// newRefusal keeps the AADSTS code and the first sentence of an OAuth error.
// Of any other body it keeps nothing, since it is unknown whose that is.
func newRefusal(host string, status int, body []byte, proof string) *refusalError {
	var reply struct {
		Error       string `json:"error"`
		Description string `json:"error_description"`
		TraceID     string `json:"trace_id"`
	}
	if json.Unmarshal(body, &reply) != nil || reply.Error == "" {
		return &refusalError{cause: fmt.Sprintf("%s answered %d %s", host, status, http.StatusText(status))}
	}
	cause := cmp.Or(reply.Description, reply.Error)
	if proof != "" {
		cause = strings.ReplaceAll(cause, proof, "[redacted]")
	}
	for _, end := range []string{"\r", "\n", ". ", " Trace ID:"} {
		cause, _, _ = strings.Cut(cause, end)
	}
	return &refusalError{
		cause:   fmt.Sprintf("%.*s", maxRefusalLength, strings.TrimSuffix(cause, ".")),
		traceID: fmt.Sprintf("%.36s", reply.TraceID),
	}
}

func sameRefusal(a, b error) bool {
	first, ok := errors.AsType[*refusalError](a)
	second, alsoOK := errors.AsType[*refusalError](b)
	return ok && alsoOK && first.cause == second.cause
}
