package importer

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/xpazure/azure"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
)

// nobody is a name that is valid for most types, and that no resource has.
const nobody = "00000000-0000-0000-0000-000000000000"

// unsupported is how Azure says that a resource can't have such children, or that
// the subscription has never used their resource provider.
var unsupported = regexp.MustCompile(`(^|: )((400|404|405) \w|409 (MissingSubscriptionRegistration|SubscriptionNotRegistered))`)

// A search finds resources, and what lies below them. The kinds' ID templates
// say where to look.
type search struct {
	Options

	kinds      []*kind.Kind
	azure      *azure.Azure
	connection *azure.Connection
	progress   *console.Progress

	tasks    sync.WaitGroup
	slots    chan struct{}
	seen     sync.Map // lower-case ID
	listed   sync.Map // lower-case collection and API version
	versions sync.Map // *kind.Kind to func() string

	mu              sync.Mutex
	found           []*resource
	skipped, failed []Leftover
}

func (s *search) run(ctx context.Context, ids []string) []*resource {
	s.slots = make(chan struct{}, azure.AtATime)
	// Shorter IDs go first, so that one inside a group hides nothing of that group.
	for _, id := range slices.SortedFunc(slices.Values(ids), func(a, b string) int { return cmp.Compare(len(a), len(b)) }) {
		s.visit(ctx, id, nil)
		if s.Children || isGroup(id) {
			s.tasks.Wait()
		}
	}
	s.tasks.Wait()
	return s.found
}

// do runs one step in the background.
func (s *search) do(step func()) {
	s.progress.Expect(1)
	s.tasks.Go(func() {
		s.slots <- struct{}{}
		defer func() { <-s.slots }()
		step()
		s.progress.Step()
	})
}

func record[T any](s *search, list *[]T, item T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*list = append(*list, item)
}

func isGroup(id string) bool { return id == kind.Through(id, "resourceGroups") }

// visit reads a resource that was asked for, or else listed by a parent.
func (s *search) visit(ctx context.Context, id string, parent *resource) {
	if _, seen := s.seen.LoadOrStore(strings.ToLower(id), true); seen {
		return
	}
	s.do(func() {
		candidates := matches(s.kinds, respell(s.kinds, id))
		if len(candidates) == 0 {
			record(s, &s.skipped, Leftover{id, errNoKind.Error()})
			return
		}
		r, err := s.readBest(ctx, candidates)
		switch {
		case errors.Is(err, errNoKind):
			record(s, &s.skipped, Leftover{id, err.Error()})
		case err != nil:
			record(s, &s.failed, Leftover{id, err.Error()})
		case r == nil && parent == nil:
			record(s, &s.failed, Leftover{id, "Azure has no such resource"})
		case r == nil:
			record(s, &s.skipped, Leftover{id, "Azure lists it, but no kind of this family can read it"})
		case parent == nil || !parent.holds(r):
			r.asked = id
			record(s, &s.found, r)
			if parent != nil || s.Children || (s.Contents && isGroup(id)) {
				s.descend(ctx, r, parent == nil)
			}
		}
	})
}

func (s *search) descend(ctx context.Context, parent *resource, isRoot bool) {
	if isGroup(parent.ID) {
		s.do(func() { s.list(ctx, parent, parent.ID+"/resources", arm.ResourcesAPI) })
	}
	for _, k := range s.kinds {
		for _, tail := range k.Tails() {
			id := parent.Path + tail.Text
			if tail.Named {
				id += nobody
			}
			m, ok := k.Match(id)
			child := &resource{Match: m, kind: k, asked: id}
			switch {
			case !ok || k == parent.kind && !tail.Named || k.Declared.Identity.Preexisting:
			case isGroup(parent.ID) && (m.Partial || m.Arguments[conventions.Group] != nil): // The group's own listing has it.
			case strings.HasPrefix(tail.Text, conventions.Inherited) && !isRoot:
			case tail.Named:
				s.do(func() { s.listChildren(ctx, parent, child, strings.TrimSuffix(parent.Path+tail.Text, "/")) })
			default:
				s.do(func() { s.tryOnlyChild(ctx, parent, child) })
			}
		}
	}
}

// listChildren lists a collection in the API version that azurerm reads its members in.
func (s *search) listChildren(ctx context.Context, parent, probe *resource, collection string) {
	own, _ := s.versions.LoadOrStore(probe.kind, sync.OnceValue(func() string {
		_, _ = s.assess(ctx, probe) // Only the request matters.
		return s.azure.APIVersion(probe.Path)
	}))
	version := own.(func() string)()
	// Some of azurerm's clients go their own way, to the data plane for one.
	if version == "" && !strings.Contains(collection[len(parent.Path):], "/providers/") {
		version = s.azure.APIVersion(parent.ID)
	}
	if version == "" {
		record(s, &s.skipped, Leftover{collection, "this collection can't be listed; import its members by ID"})
		return
	}
	s.list(ctx, parent, collection, version)
}

func (s *search) list(ctx context.Context, parent *resource, collection, version string) {
	// Kinds of one ARM type share a collection.
	if _, listed := s.listed.LoadOrStore(strings.ToLower(collection)+"?"+version, true); listed {
		return
	}
	items, err := azure.Persist(ctx, func() ([]arm.Listed, error) { return s.connection.ARM.List(ctx, collection, version) })
	if err != nil && (version == arm.ResourcesAPI || !isUnsupported(err)) {
		record(s, &s.failed, Leftover{collection, "cannot list it: " + err.Error()})
	}
	for _, item := range items {
		// A listing of grants has the inherited ones too.
		if strings.HasPrefix(strings.ToLower(item.ID), strings.ToLower(parent.Path)+"/") {
			s.visit(ctx, item.ID, parent)
		}
	}
}

// tryOnlyChild reads what a parent has at most one of, and no listing shows.
func (s *search) tryOnlyChild(ctx context.Context, parent, child *resource) {
	if child.Literal > 0 {
		if _, seen := s.seen.LoadOrStore(strings.ToLower(child.Path), true); seen {
			return
		}
	}
	switch r, err := s.readBest(ctx, []*resource{child}); {
	case err != nil && !isUnsupported(err) && !errors.Is(err, errNoKind):
		record(s, &s.failed, Leftover{child.ID, err.Error()})
	case r != nil && r.substance() > 0 && !parent.holds(r):
		record(s, &s.found, r)
	}
}

func isUnsupported(err error) bool {
	return failure.From(err).Reason == failure.AzureRefused && unsupported.MatchString(err.Error())
}
