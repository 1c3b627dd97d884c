package graph

import (
	"net/http"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// Refuse returns an error in Graph's envelope.
func Refuse(err *arm.Error, requestID, clientRequestID string) *arm.Reply {
	reply := err.Reply()
	reply.Body = arm.OK(arm.Object{"error": arm.Object{
		"code": err.Code, "message": err.Message,
		"innerError": arm.Object{
			"date": time.Now().UTC().Format("2006-01-02T15:04:05"), "request-id": requestID, "client-request-id": clientRequestID,
		},
	}}).Body
	return reply
}

// UsualError is what Graph most often says with a status, or nil if it has no words of its own for it.
func UsualError(status int, resource string) *arm.Error {
	switch status {
	case http.StatusBadRequest:
		return badRequest("One or more property values specified are invalid.")
	case http.StatusUnauthorized:
		return arm.Errorf(status, "InvalidAuthenticationToken", "Access token validation failure.")
	case http.StatusForbidden:
		return arm.Errorf(status, "Authorization_RequestDenied", "Insufficient privileges to complete the operation.")
	case http.StatusNotFound:
		return notFound(resource)
	case http.StatusConflict:
		return conflict("Another object with the same key already exists.")
	}
	return nil
}

func badRequest(format string, args ...any) *arm.Error {
	return arm.Errorf(http.StatusBadRequest, "Request_BadRequest", format, args...)
}

func conflict(format string, args ...any) *arm.Error {
	return arm.Errorf(http.StatusConflict, "Request_MultipleObjectsWithSameKeyValue", format, args...)
}

func notFound(resource string) *arm.Error {
	return arm.Errorf(http.StatusNotFound, "Request_ResourceNotFound", "Resource '%s' does not exist or one of its queried reference-property objects are not present.", resource)
}

func taken(property string) *arm.Error {
	return badRequest("Another object with the same value for property %s already exists.", property)
}

func notAllowed() *arm.Error {
	return arm.Errorf(http.StatusMethodNotAllowed, "Request_BadRequest", "Specified HTTP method is not allowed for the request target.")
}

func notSimulated(what string) *arm.Error {
	return arm.Errorf(http.StatusBadRequest, "NotSimulated", "The simulator's Graph doesn't serve '%s'.", what)
}

func unsupportedQuery(format string, args ...any) *arm.Error {
	return arm.Errorf(http.StatusBadRequest, "Request_UnsupportedQuery", format, args...)
}

func conflictingObject() *arm.Error {
	return badRequest("A conflicting object with one or more of the specified property values is present in the directory.")
}
