package arm

import (
	"net/http"
	"strings"
)

// LockType is the type of management locks.
const LockType = "Microsoft.Authorization/locks"

// checkLocks enforces management locks. Any lock above or below a resource
// stops its deletion; a ReadOnly lock above it stops all but reads, which
// includes actions such as listing keys.
func (s *Store) checkLocks(q *Request) *Error {
	verb := Verb(q.Method)
	if verb == "read" || q.IgnoreLocks || q.ID.Is(LockType) {
		return nil
	}
	var scopes []string
	for _, lock := range s.OfType(LockType) {
		scope := lock.ID.Parent()
		readOnly := strings.EqualFold(lock.Body.Text("properties.level"), "ReadOnly")
		if q.ID.Within(scope) && (readOnly || verb == "delete") || verb == "delete" && scope.Within(q.ID) {
			scopes = append(scopes, scope.path)
		}
	}
	if scopes == nil {
		return nil
	}
	if verb == "action" {
		verb = "write"
	}
	return Errorf(http.StatusConflict, "ScopeLocked",
		"The scope '%s' cannot perform %s operation because following scope(s) are locked: '%s'. Please remove the lock and try again.",
		q.ID, verb, strings.Join(scopes, ","))
}
