package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// An Action is what would become of a resource.
type Action string

// The actions.
const (
	None   Action = "none"
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
	// Replace is for a change that takes a replacement which the object allows, and Refuse for one that it doesn't.
	Replace Action = "replace"
	Refuse  Action = "refuse"
	// Rebuild is for an update that deletes a node pool and makes it anew.
	Rebuild Action = "rebuild"
	// Block is for a deletion that the provider would hold back.
	Block Action = "block"
	// Unknown is for a resource that can't be compared with its spec from here.
	Unknown Action = "unknown"
	// Wait is for a resource that the provider would leave alone for now.
	Wait Action = "wait"
	// Fail is for an object that has no plan.
	Fail Action = "error"
)

// A Change is one field's.
type Change struct {
	Path string `json:"path"`
	// Old and New are absent when unset, sensitive or unknown.
	Old       any  `json:"old,omitempty"`
	New       any  `json:"new,omitempty"`
	Sensitive bool `json:"sensitive,omitempty"`
	// Unknown says that New, or a text within it, depends on what is yet to be applied.
	Unknown  bool `json:"unknown,omitempty"`
	Replaces bool `json:"replaces,omitempty"`
	// Doubtful says that Azure may have the value already.
	Doubtful bool `json:"doubtful,omitempty"`

	// shown is New with its stand-in.
	shown any
}

func newChange(c diff.Change) Change {
	change := Change{Path: c.Path, Old: c.Old, New: c.New, Sensitive: c.IsSecret(), Unknown: unknown.In(c.New), Replaces: c.Replaces, shown: c.New}
	if _, isText := c.New.(string); isText && change.Unknown {
		change.New = nil
	}
	return change
}

// An Item is the plan for one object.
type Item struct {
	Object kinds.Key `json:"object"`
	File   string    `json:"file,omitempty"`
	Line   int       `json:"line,omitempty"`
	Action Action    `json:"action"`
	// ID is the resource's, where it is known.
	ID      string   `json:"id,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	// Adopts says that the object takes over a resource that exists, and Recovers
	// that its create brings a soft-deleted one back.
	Adopts   bool `json:"adopts,omitempty"`
	Recovers bool `json:"recovers,omitempty"`
	// Destroys says that the resource, or the nodes of its pool, would be lost. With the action Unknown, they may be.
	Destroys bool `json:"destroys,omitempty"`
	// Reason is the one that the object's Synced condition would have.
	Reason  failure.Reason `json:"reason,omitempty"`
	Message string         `json:"message,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
}

// A Report is a plan.
type Report struct {
	// Summary counts the items of each action.
	Summary map[Action]int `json:"summary"`
	// Destroys counts the items that destroy data.
	Destroys int      `json:"destroys"`
	Notes    []string `json:"notes,omitempty"`
	Items    []Item   `json:"items"`
}

// A look is how an action is printed.
type look struct {
	sign, heading, total string
	style                console.Style
}

var (
	order = []Action{Create, Update, Rebuild, Replace, Delete, Refuse, Block, Wait, Unknown, Fail, None}
	looks = map[Action]look{
		Create:  {"+", "will be created", "to create", console.Green},
		Update:  {"~", "will be updated in place", "to update", console.Yellow},
		Delete:  {"-", "will be deleted", "to delete", console.Red},
		Replace: {"-/+", "will be deleted with all that it holds, and created anew", "to replace", console.Red},
		Refuse:  {"!", "would have to be replaced, which the provider refuses", "refused", console.Red},
		Rebuild: {"-/+", "will have its nodes rebuilt, through a temporary pool", "to rebuild", console.Red},
		Block:   {"!", "would be deleted, which the provider holds back", "blocked", console.Red},
		Unknown: {"?", "may change", "unknown", console.Yellow},
		Wait:    {"?", "has to wait", "waiting", console.Yellow},
		Fail:    {"x", "cannot be planned", "failed", console.Red},
		None:    {"=", "stays as it is", "unchanged", console.Plain},
	}
)

func newReport(items []Item, notes []string) Report {
	r := Report{Summary: map[Action]int{}, Notes: notes, Items: items}
	for _, action := range order {
		r.Summary[action] = 0
	}
	for _, item := range items {
		if r.Summary[item.Action]++; item.Destroys {
			r.Destroys++
		}
	}
	return r
}

// HasChanges reports whether anything is left to do or to find out.
func (r Report) HasChanges() bool { return r.Summary[None] < len(r.Items) }

// Print writes the report for a person.
func (r Report) Print(out console.Printer) {
	for _, note := range r.Notes {
		out.Line(console.Faint, "%s", note)
	}
	if len(r.Notes) > 0 {
		out.Blank()
	}
	for _, item := range r.Items {
		if item.hasMoreToSay() {
			item.print(out)
			out.Blank()
		}
	}
	if r.Destroys > 0 {
		out.Line(console.Red, "%s", r.caution())
		for _, item := range r.Items {
			if item.Destroys {
				out.Line(console.Red, "  %s %s", looks[item.Action].sign, item.Object)
			}
		}
		out.Blank()
	}
	out.Line(map[bool]console.Style{true: console.Bold, false: console.Green}[r.HasChanges()], "%s", r.headline())
}

func (r Report) caution() string {
	return fmt.Sprintf("DESTROYS DATA: whatever is in %s would be lost.", console.Count(r.Destroys, "resource"))
}

func (r Report) headline() string {
	switch {
	case len(r.Items) == 0:
		return "Nothing was planned."
	case !r.HasChanges():
		return fmt.Sprintf("No changes: Azure has nothing to do for %s.", console.Count(len(r.Items), "object"))
	}
	var totals []string
	for _, action := range order {
		if n := r.Summary[action]; n > 0 || action == Create || action == Update {
			totals = append(totals, fmt.Sprintf("%d %s", n, looks[action].total))
		}
	}
	return "Plan: " + strings.Join(totals, ", ") + "."
}

func (item Item) hasMoreToSay() bool {
	return item.Action != None || item.Message != "" || len(item.Notes) > 0
}

func (item Item) print(out console.Printer) {
	l, place := looks[item.Action], ""
	if item.File != "" {
		place = fmt.Sprintf(" (%s)", manifest.Place(item.File, item.Line))
	}
	out.Line(l.style, "%s %s %s%s", l.sign, item.Object, l.heading, place)
	if item.ID != "" {
		out.Line(console.Faint, "    # %s", item.ID)
	}
	for _, c := range item.Changes {
		c.print(out, item.Action)
	}
	if item.Message != "" {
		out.Line(console.Plain, "    %s", strings.TrimPrefix(string(item.Reason)+": "+item.Message, ": "))
	}
	for _, note := range item.Notes {
		out.Line(console.Faint, "    # %s", note)
	}
}

func (c Change) print(out console.Printer, of Action) {
	line := func(action Action, path, value string) {
		if c.Replaces {
			value += "  # needs a replacement"
		}
		out.Line(looks[action].style, "    %s %s = %s", looks[action].sign, path, value)
	}
	path := strings.TrimPrefix(c.Path, kind.ForProvider+".")
	if c.Doubtful {
		out.Line(console.Yellow, "    ? %s may differ", path)
		return
	}
	if c.Sensitive {
		line(map[bool]Action{true: Create, false: Update}[of == Create], path, "(sensitive)")
		return
	}
	compare(path, c.Old, c.shown, line)
}

// compare reports each value that differs, down through blocks and maps. Of a
// list of blocks, or a long list that both sides have, it reports the items that only one has.
func compare(path string, old, planned any, line func(action Action, path, value string)) {
	before, _ := old.(values.Block)
	after, _ := planned.(values.Block)
	oldItems, _ := old.([]any)
	newItems, _ := planned.([]any)
	gone, added := diff.Without(oldItems, newItems), diff.Without(newItems, oldItems)
	switch {
	case values.Format(old) == values.Format(planned):
	case len(before)+len(after) > 0:
		for _, key := range slices.Sorted(maps.Keys(values.Overlay(before, after))) {
			compare(path+strings.TrimPrefix(fieldpath.Segments{fieldpath.Field("_"), fieldpath.Field(key)}.String(), "_"), before[key], after[key], line)
		}
	case len(values.Blocks(gone))+len(values.Blocks(added)) > 0,
		len(gone)+len(added) > 0 && len(oldItems) > 0 && len(newItems) > 0 && !diff.AtAGlance(oldItems, newItems):
		for _, item := range gone {
			line(Delete, path+"[]", show(item))
		}
		for _, item := range added {
			line(Create, path+"[]", show(item))
		}
	case old == nil:
		line(Create, path, show(planned))
	case planned == nil:
		line(Delete, path, show(old)+" -> (unset)")
	default:
		line(Update, path, show(old)+" -> "+show(planned))
	}
}

func show(v any) string {
	if text, isText := v.(string); isText && unknown.In(text) {
		return text
	}
	return values.Format(v)
}
