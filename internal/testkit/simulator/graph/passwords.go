package graph

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const passwords = "passwordCredentials"

// newPassword returns a credential as it is stored, and as it is shown once.
func newPassword(asked arm.Object) (stored, shown arm.Object) {
	secret := rand.Text() + rand.Text()[:14]
	stored = arm.Object{
		"keyId": uuid.NewString(), "hint": secret[:3], "secretText": nil, "customKeyIdentifier": nil,
		"displayName": asked["displayName"], "startDateTime": asked["startDateTime"], "endDateTime": asked["endDateTime"],
	}
	stored.Default("startDateTime", now())
	stored.Default("endDateTime", timeOf(stored, "startDateTime").AddDate(2, 0, 0).Format(time.RFC3339))
	inUTC(stored)
	shown = stored.Clone()
	shown["secretText"] = secret
	return stored, shown
}

// timeOf returns the time in a property, or the zero time.
func timeOf(o arm.Object, property string) time.Time {
	t, _ := time.Parse(time.RFC3339, o.Text(property))
	return t.UTC()
}

// inUTC respells a credential's times as Graph returns them.
func inUTC(credential arm.Object) {
	for _, property := range []string{"startDateTime", "endDateTime"} {
		if t := timeOf(credential, property); !t.IsZero() {
			credential[property] = t.Format(time.RFC3339Nano)
		}
	}
}

func checkPeriod(credential arm.Object) *arm.Error {
	if start := timeOf(credential, "startDateTime"); start.IsZero() || !timeOf(credential, "endDateTime").After(start) {
		return badRequest("A credential's endDateTime must be a time after its startDateTime.")
	}
	return nil
}

// preparePasswords generates the passwords of a create. An update can only keep or drop those that exist.
func preparePasswords(w *write) *arm.Error {
	kept, shown := []arm.Object{}, []arm.Object{}
	for _, asked := range w.body.Objects(passwords) {
		stored := item(w.old, passwords, "keyId", asked.Text("keyId"))
		if stored == nil && w.old != nil {
			return badRequest("New password credentials must be generated using service actions.")
		}
		if stored == nil {
			var once arm.Object
			stored, once = newPassword(asked)
			if err := checkPeriod(stored); err != nil {
				return err
			}
			shown = append(shown, once)
		}
		kept = append(kept, stored)
	}
	w.body.Set(passwords, kept)
	w.once.Set(passwords, shown)
	return nil
}

func addPassword(c *call, o *object) (*arm.Reply, *arm.Error) {
	input, err := c.input()
	if err != nil {
		return nil, err
	}
	stored, shown := newPassword(input.Object("passwordCredential"))
	if err := checkPeriod(stored); err != nil {
		return nil, err
	}
	o.body.Set(passwords, append(o.body.Objects(passwords), stored))
	return arm.OK(shown), nil
}

func removePassword(c *call, o *object) (*arm.Reply, *arm.Error) {
	input, err := c.input()
	if err != nil {
		return nil, err
	}
	id := input.Text("keyId")
	if item(o.body, passwords, "keyId", id) == nil {
		return nil, badRequest("No password credential found with keyId as %s.", id)
	}
	o.body.Set(passwords, slices.DeleteFunc(o.body.Objects(passwords), func(p arm.Object) bool { return strings.EqualFold(p.Text("keyId"), id) }))
	return noContent(nil)
}
