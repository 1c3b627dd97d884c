package arm

import (
	"cmp"
	"net/http"
)

const statePath = "properties.provisioningState"

func (m *Manager) write(q *Request) *Reply {
	s := m.store
	t, r := s.typeOf(q.ID), s.Get(q.ID)
	if r == nil && q.Method == http.MethodPatch {
		return s.Missing(q.ID).Reply()
	}
	if err := s.checkWritable(q); err != nil {
		return err.Reply()
	}
	if r != nil && r.Busy() {
		return m.busy(q, r)
	}
	answer := t.Update
	switch {
	case r == nil:
		answer = t.Create
		answer.Status, answer.State = cmp.Or(answer.Status, http.StatusCreated), cmp.Or(answer.State, "Creating")
	case q.Method == http.MethodPatch:
		answer = cmp.Or(t.Patch, t.Update)
	}
	answer.Status, answer.State = cmp.Or(answer.Status, http.StatusOK), cmp.Or(answer.State, "Updating")
	if answer.Poll == 0 && q.Effects.Fail != nil {
		return q.Effects.Fail.Reply()
	}
	w, err := s.apply(q)
	if err != nil {
		return err.Reply()
	}
	r = s.Get(q.ID)
	if answer.Poll != 0 {
		m.begin(q, r, answer, w.Old)
	}
	body := s.Read(r)
	if t.Echo != nil {
		body = t.Echo(w, body.Clone())
	}
	if answer.Status == http.StatusAccepted && !answer.Body {
		return m.acknowledge(q, r.operation, Respond(answer.Status, nil))
	}
	return m.acknowledge(q, r.operation, Respond(answer.Status, body))
}

// checkWritable refuses a write to a group that is going away, or to an unregistered provider.
func (s *Store) checkWritable(q *Request) *Error {
	if group := s.Get(q.ID.GroupID()); group != nil && group.Busy() && group.operation.deletes {
		return Errorf(http.StatusConflict, "ResourceGroupBeingDeleted", "The resource group '%s' is in deprovisioning state and cannot perform this operation.", q.ID.Group)
	}
	if !s.Registered(q.ID.Subscription, q.ID.Namespace()) {
		return Errorf(http.StatusConflict, "MissingSubscriptionRegistration",
			"The subscription is not registered to use namespace '%s'. See https://aka.ms/rps-not-found for how to register subscriptions.", q.ID.Namespace())
	}
	return nil
}

// Apply runs a PUT or PATCH through its type's rules and finishes it at once.
// Locks and running operations don't stop it.
func (s *Store) Apply(q *Request) *Error {
	q.Store = s
	if err := s.checkParents(q); err != nil {
		return err
	}
	_, err := s.apply(q)
	return err
}

// Put applies a PUT on behalf of the same caller, for a resource that this request brings about.
// If the rules refuse that resource, it is left out.
func (q *Request) Put(id ID, body Object) {
	_ = q.Store.Apply(&Request{Method: http.MethodPut, Host: q.Host, Cloud: q.Cloud, Caller: q.Caller, ID: id, Input: body})
}

func (s *Store) apply(q *Request) (*Write, *Error) {
	t := s.typeOf(q.ID)
	q.ID = s.spell(q.ID)
	w := &Write{Request: q}
	if r := s.Get(q.ID); r != nil {
		w.Old = s.Read(r)
	}
	w.compose(t)
	if err := w.settleLocation(t); err != nil {
		return nil, err
	}
	w.settleIdentity()
	if !t.Stateless {
		w.Body.Set(statePath, "Succeeded")
	}
	if t.Prepare != nil {
		if err := t.Prepare(w); err != nil {
			return nil, err
		}
	}
	r := s.Save(q.ID, w.Body)
	r.undeletable = false
	for _, path := range t.Secret {
		if v := r.Body.Get(path); v != nil {
			r.Hidden.Set(path, v)
			r.Body.Delete(path)
		}
	}
	if t.Stored != nil {
		t.Stored(w)
	}
	return w, nil
}

// compose builds the new body from the request, the old body and the defaults.
func (w *Write) compose(t *Type) {
	w.Input = w.Input.Clone()
	w.Input.dropNulls()
	for _, path := range w.Effects.Ignore {
		w.Input.Delete(path)
		if old := w.Old.Get(path); old != nil {
			w.Input.Set(path, old)
		}
	}
	w.Body = w.Input.Clone()
	if t.Merge || w.Method == http.MethodPatch {
		w.Body.Fill(w.Old)
		for _, path := range append([]string{"tags", "identity"}, t.Whole...) {
			if given := w.Input.Get(path); given != nil {
				w.Body.Set(path, given)
			}
		}
	}
	w.Body.Fill(t.Defaults)
}

// Mutate edits the body that a GET would return, unchecked, and tells whether the resource exists.
func (s *Store) Mutate(q *Request, edit func(Object)) bool {
	r := s.Get(q.ID)
	if r == nil {
		return false
	}
	q.Store, q.ID = s, r.ID
	old := s.Read(r)
	body := old.Clone()
	edit(body)
	q.Input = body.Clone()
	w := &Write{Request: q, Old: old, Body: body.Clone()}
	s.Save(r.ID, w.Body)
	if stored := s.typeOf(r.ID).Stored; stored != nil {
		stored(w)
	}
	return true
}

func (m *Manager) delete(q *Request) *Reply {
	s := m.store
	t, r := s.typeOf(q.ID), s.Get(q.ID)
	switch {
	case r == nil && q.ID.Is(ResourceGroupType):
		return s.Missing(q.ID).Reply()
	case r == nil:
		return m.acknowledge(q, nil, Respond(http.StatusNoContent, nil))
	case t.Implicit:
		return Errorf(http.StatusMethodNotAllowed, "HttpMethodNotAllowed", "The resource type '%s' does not support DELETE.", t.Name).Reply()
	case r.Busy() && t.Delete.Preempt && !r.operation.deletes:
		r.operation.effects = Effects{Fail: Errorf(http.StatusConflict, "Canceled", "The operation was superseded by a delete.")}
		m.finish(r.operation)
	case r.Busy():
		return m.busy(q, r)
	}
	if t.Guard != nil {
		if err := t.Guard(q, r); err != nil {
			return err.Reply()
		}
	}
	answer := t.Delete
	if answer.Poll != 0 {
		answer.State = cmp.Or(answer.State, "Deleting")
		return m.acknowledge(q, m.begin(q, r, answer, r.Body.Clone()), Respond(http.StatusAccepted, nil))
	}
	if q.Effects.Fail != nil {
		return q.Effects.Fail.Reply()
	}
	var body any
	if answer.Body {
		body = s.Read(r)
	}
	s.Remove(q.ID)
	return m.acknowledge(q, nil, Respond(cmp.Or(answer.Status, http.StatusOK), body))
}

// busy answers a write to a resource on which an operation runs.
func (m *Manager) busy(q *Request, r *Resource) *Reply {
	op := r.operation
	var err *Error
	switch busy := m.store.typeOf(r.ID).Busy; {
	case op.deletes && q.Method == http.MethodDelete:
	case busy != nil:
		err = busy(q, r)
	default:
		err = Errorf(http.StatusConflict, "AnotherOperationInProgress",
			"Another operation on this or dependent resource is in progress. To retrieve status of the operation use uri: %s.", op.link(q, "operations"))
		err.Details = []Error{}
	}
	if err != nil {
		return err.Reply()
	}
	return m.acknowledge(q, op, Respond(http.StatusAccepted, nil))
}
