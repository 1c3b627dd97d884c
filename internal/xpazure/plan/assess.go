package plan

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/controller/references"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/access"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// poll is the providers' default, by which they pace repairs.
const poll = 10 * time.Minute

var actions = map[judge.Action]Action{
	judge.None: None, judge.Release: None, judge.Wait: Wait, judge.Create: Create, judge.Update: Update, judge.Delete: Delete,
}

var adoptions = map[record.Tenure]string{
	record.Seen:    "Azure has this resource already: the object adopts it, overwrites what differs, and then owns it",
	record.Matched: "Azure has this resource already: the object adopts it, as it matches, but does not own it",
	record.Owned:   "Azure has this resource already: the object adopts it, and owns it",
}

// assess takes the steps of a reconcile up to the first write, fills in the
// subject's Item, and returns its future. That is empty if it is too early.
func (w *world) assess(ctx context.Context, s *subject) managed.Object {
	o := s.object.Copy()
	v := &view{world: w, own: o}
	request := reconcile.Request{Kind: s.kind, Object: o, Policy: o.Policy(true), Secrets: v.secretReader(ctx), Relatives: w.relativesOf(s), Poll: poll}
	if meta.IsPaused(o) || request.Policy.IsPaused() {
		s.Action, s.Notes = None, append(s.Notes, "it is paused")
		return o
	}
	if err := request.Policy.Validate(); err != nil {
		s.fail(failure.New(failure.InvalidSpec, "%v", err))
		return o
	}
	if err := w.Kinds.Unavailable(s.kind); err != nil {
		s.fail(err)
		return o
	}
	connection, err := w.Azure.Connect(ctx, o.Config())
	if err == nil {
		request.Config = new(connection.Config())
		err = access.VetNamespace(o, request.Config.AllowedNamespaces)
	}
	if err == nil && !meta.WasDeleted(o) {
		var resolution references.Resolution
		resolution, err = references.Resolve(ctx, references.Request{Kind: s.kind, Object: o, Reader: v})
		resolution.Fill(o)
		request.Changed = resolution.Changed
	}
	var preview reconcile.Preview
	if err == nil {
		preview, err = w.Kinds.Preview(request, declare.Cloud{Ambient: connection.Ambient(), Find: v.home})
	}
	remembered, _, _ := record.Of(o) // Assess reports a damaged one.
	switch {
	case v.early:
		return managed.Object{}
	case err != nil:
		s.fail(err)
	case (unknown.In(preview.ID) || unknown.In(preview.Faults)) && remembered.ID == "":
		// What lies in a resource that does not exist yet, does not exist either.
		s.foresee(request, preview)
	default:
		a, err := connection.Assess(ctx, request)
		if err != nil && a.Presence == locate.Missing && unknown.In(err.Error()) {
			s.foresee(request, preview)
		} else {
			s.conclude(a, err)
		}
	}
	if request.Config != nil && request.Config.DryRun && slices.Contains([]Action{Create, Update, Replace, Delete}, s.Action) {
		s.Notes = append(s.Notes, "this waits while "+o.Config().Either()+" has spec.dryRun")
	}
	return o
}

// foresee plans for a missing resource that its driver can't be asked about yet.
func (s *subject) foresee(r reconcile.Request, preview reconcile.Preview) {
	s.Notes = append(s.Notes, preview.Ignored...)
	switch faults := slices.DeleteFunc(slices.Concat(preview.Faults, preview.AsFound), func(fault string) bool { return unknown.In(fault) }); {
	case preview.OutOfScope != nil && !unknown.In(preview.OutOfScope.Error()):
		s.fail(preview.OutOfScope)
		return
	case len(faults) > 0:
		s.fail(failure.New(failure.InvalidSpec, "%s", strings.Join(faults, "\n")))
		return
	case r.Policy.ShouldCreate() && len(preview.Uncreatable)+len(preview.Unenforced) > 0:
		s.fail(failure.New(failure.InvalidSpec, "%s", strings.Join(slices.Concat(preview.Uncreatable, preview.Unenforced), "\n")))
		return
	case r.Policy.ShouldCreate():
		s.Action = Create
		s.setChanges(preview.Changes)
	default:
		s.Action, s.Message = Wait, "it can be read once what it refers to exists"
	}
	promise(s.kind, r.Object, "")
}

// conclude records an assessment in the Item, and its outcome in the object.
func (s *subject) conclude(a *reconcile.Assessment, err error) {
	s.held, s.gained = judge.Claims(a.Case.Subject, a.Verdict)
	s.Action, s.Message, s.Notes = actions[a.Action], a.Note, slices.Concat(s.Notes, a.Removed, a.Ignored)
	if !unknown.In(a.ID) {
		s.ID = a.ID
	}
	if err != nil {
		s.fail(err)
	}
	if a.Replaces() {
		s.Action, s.Message = Replace, ""
	}
	if a.Vanished != "" {
		s.Notes = append(s.Notes, a.Vanished)
	}
	switch replaces := slices.ContainsFunc(a.Changes, func(c diff.Change) bool { return c.Replaces }); {
	case s.Reason == failure.ReplacementRefused && replaces:
		s.Action = Refuse
	case s.Reason == failure.DriftRecurring, s.Reason == failure.UpdateIneffective:
		s.Action = Wait
	case err != nil:
		return
	}
	s.setChanges(a.Changes)
	s.noteTakeover(a)

	o := a.Case.Object
	a.Remember(o)
	a.Show(o)
	switch {
	case s.Action == Create, s.Action == Wait && isOnItsWay(o):
		promise(s.kind, o, a.ID)
	case s.Action == Replace:
		promise(s.kind, o, a.Case.Creation.ID)
	case s.Action == Update && o.AtProvider() != nil:
		a.Record.Creating = false
		a.Record.Put(o)
		complete(s.kind.Fields, o.AtProvider(), unknown.Until(s.Object.String()+" is updated"))
	}
}

// noteTakeover says how the object comes by a resource that it does not create.
func (s *subject) noteTakeover(a *reconcile.Assessment) {
	if s.Adopts, s.Recovers = a.Adoption != "", a.Recovers; s.Adopts {
		s.Notes = append(s.Notes, adoptions[a.Record.Tenure])
	}
	if s.Recovers {
		s.Notes = append(s.Notes, "a soft-deleted resource holds the name, and is recovered with all that it held")
	}
	if unsent := a.Unsent(); unsent != "" {
		s.Notes = append(s.Notes, unsent)
	}
}

func (s *subject) fail(err error) {
	cause := failure.From(err)
	s.Action, s.Reason, s.Message = Fail, cause.Reason, cause.Message
}

func (s *subject) setChanges(changes []diff.Change) {
	for _, c := range changes {
		// Such a name follows from the UID, which the API server has yet to give.
		if f := c.Field; s.isNew && s.Action == Create && f.Path == s.kind.Declared.Identity.Generated &&
			s.object.ForProvider()[f.JSON] == nil && s.object.InitProvider()[f.JSON] == nil {
			c.New, s.ID = unknown.Until("the object exists"), ""
		}
		s.Changes = append(s.Changes, newChange(c))
	}
}
