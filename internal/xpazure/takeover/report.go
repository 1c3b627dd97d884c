package takeover

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/plan"
	"github.com/providerazure/provider-azure/internal/xpazure/takeover/route"
)

// A Severity says what a finding means for the switch.
type Severity string

// The severities.
const (
	// Blocks is for what has to be settled first.
	Blocks Severity = "blocks"
	// Unread is for a part of the cluster or of Azure of which the report can say nothing.
	Unread Severity = "unread"
	// Changes is for what works differently afterwards.
	Changes Severity = "changes"
	// Note is for what needs no attention.
	Note Severity = "note"
)

var severities = []Severity{Blocks, Unread, Changes, Note}

// A Topic is what a finding is about.
type Topic string

// The topics.
const (
	Kinds        Topic = "kinds"
	Compositions Topic = "compositions"
	Packages     Topic = "packages"
	Fields       Topic = "fields"
	Tenants      Topic = "tenants"
	Variables    Topic = "variables"
	Runtime      Topic = "runtime"
	Reconcile    Topic = "reconcile"
)

// A Finding is one fact, and all the objects that it holds for.
type Finding struct {
	Severity Severity    `json:"severity"`
	Topic    Topic       `json:"topic"`
	Message  string      `json:"message"`
	Objects  []kinds.Key `json:"objects,omitempty"`
}

type fact struct {
	severity Severity
	topic    Topic
	message  string
}

// findings gathers the objects of each fact.
type findings map[fact][]kinds.Key

func (f findings) add(severity Severity, topic Topic, message string, objects ...kinds.Key) {
	key := fact{severity, topic, message}
	f[key] = append(f[key], objects...)
}

func (f findings) sorted() []Finding {
	all := []Finding{}
	for fact, objects := range f {
		all = append(all, Finding{fact.severity, fact.topic, fact.message, slices.Compact(slices.SortedFunc(slices.Values(objects), kinds.Key.Compare))})
	}
	slices.SortFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity)),
			cmp.Compare(a.Topic, b.Topic), cmp.Compare(len(b.Objects), len(a.Objects)), cmp.Compare(a.Message, b.Message))
	})
	return all
}

// A Verdict sums a report up.
type Verdict string

// The verdicts.
const (
	// Ready says that nothing blocks or changes, and nothing would be written.
	Ready Verdict = "ready"
	// Attention says that something would be written, or changes.
	Attention Verdict = "attention"
	// Incomplete says that nothing is known to block, but not everything could be read.
	Incomplete Verdict = "incomplete"
	// Blocked says that something blocks.
	Blocked Verdict = "blocked"
)

// A Report is what a switch would mean for one cluster.
type Report struct {
	Verdict  Verdict   `json:"verdict"`
	Findings []Finding `json:"findings"`
	// Plan is the first reconcile of every object. It is nil if none could be made.
	Plan *plan.Report `json:"plan"`
	// Route is nil if something that the steps depend on could not be read.
	Route *route.Route `json:"route"`
}

func newReport(found findings, first *plan.Report, way *route.Route) Report {
	r := Report{Findings: found.sorted(), Plan: first, Route: way}
	switch {
	case len(r.of(Blocks)) > 0 || (way != nil && len(way.Blockers) > 0):
		r.Verdict = Blocked
	case len(r.of(Unread)) > 0 || first == nil || way == nil:
		r.Verdict = Incomplete
	case len(r.of(Changes)) > 0 || first.HasChanges():
		r.Verdict = Attention
	default:
		r.Verdict = Ready
	}
	return r
}

func (r Report) of(severity Severity) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != severity })
}

// What a person is shown of a topic's findings, and of a finding's objects.
const (
	findingsShown = 25
	objectsShown  = 3
)

var (
	headings = map[Severity]string{Blocks: "What blocks the switch", Unread: "What could not be read", Changes: "What changes", Note: "Notes"}
	verdicts = map[Verdict]struct {
		text  string
		style console.Style
	}{
		Ready:      {"Ready: nothing blocks the switch, and nothing would be written to Azure.", console.Green},
		Attention:  {"Needs attention: nothing blocks the switch, but something changes or would be written to Azure.", console.Yellow},
		Incomplete: {"Incomplete: what could not be read may block the switch, or be written to.", console.Red},
		Blocked:    {"Blocked: settle what blocks the switch, and run this again.", console.Red},
	}
)

// Print writes the report for a person.
func (r Report) Print(out console.Printer) {
	way := cmp.Or(r.Route, &route.Route{})
	ofRoute := map[Severity][]string{Blocks: way.Blockers, Note: way.Notes}
	for _, severity := range severities {
		printFindings(out, headings[severity], r.of(severity), ofRoute[severity])
	}
	if r.Plan != nil {
		out.Line(console.Bold, "The first reconcile")
		printPlan(out, *r.Plan)
		out.Blank()
	}
	if r.Route == nil {
		out.Line(console.Bold, "The steps")
		out.Line(console.Plain, "There are none, as they depend on what could not be read.")
		out.Blank()
	}
	printSteps(out, "The steps", way.Steps)
	printSteps(out, "The way back", way.Back)
	out.Line(verdicts[r.Verdict].style, "%s", verdicts[r.Verdict].text)
}

func printFindings(out console.Printer, heading string, all []Finding, more []string) {
	if len(all)+len(more) == 0 {
		return
	}
	out.Line(console.Bold, "%s", heading)
	seen := map[Topic]int{}
	for _, f := range all {
		if seen[f.Topic]++; seen[f.Topic] > findingsShown {
			continue
		}
		out.Line(console.Plain, "  - %s", f.Message)
		if len(f.Objects) > 0 {
			out.Line(console.Faint, "      %s", some(f.Objects))
		}
	}
	for _, topic := range slices.Sorted(maps.Keys(seen)) {
		if left := seen[topic] - findingsShown; left > 0 {
			out.Line(console.Plain, "  - %d more of the topic %q, which -o json lists", left, topic)
		}
	}
	for _, text := range more {
		out.Line(console.Plain, "  - %s", text)
	}
	out.Blank()
}

// some names the first few objects, and counts the rest.
func some(objects []kinds.Key) string {
	var names []string
	for _, o := range objects[:min(len(objects), objectsShown)] {
		names = append(names, o.String())
	}
	text := strings.Join(names, ", ")
	if left := len(objects) - len(names); left > 0 {
		text += fmt.Sprintf(" and %d more", left)
	}
	return text
}

// printPlan shows every object for which something is to be done. Those that have no plan are among the findings.
func printPlan(out console.Printer, whole plan.Report) {
	shown := whole
	shown.Summary, shown.Notes, shown.Items = map[plan.Action]int{}, nil, nil
	for _, item := range whole.Items {
		if item.Action != plan.None && (!unplanned(item) || len(item.Changes) > 0) {
			shown.Items = append(shown.Items, item)
			shown.Summary[item.Action]++
		}
	}
	if len(shown.Items) > 0 {
		shown.Print(out)
	}
	quiet := whole.Summary[plan.None]
	out.Line(console.Plain, "Nothing is written to Azure for %d of %s.", quiet, console.Count(len(whole.Items), "object"))
	if left := len(whole.Items) - quiet - len(shown.Items); left > 0 {
		out.Line(console.Red, "There is no plan for %s: see above.", console.Count(left, "object"))
	}
}

// printSteps puts each line of a command at the margin, so that it can be pasted.
func printSteps(out console.Printer, heading string, steps []route.Step) {
	if len(steps) == 0 {
		return
	}
	out.Line(console.Bold, "%s", heading)
	for i, step := range steps {
		out.Line(console.Bold, "# %d. %s", i+1, step.Title)
		for line := range strings.Lines(step.Why) {
			out.Line(console.Faint, "# %s", strings.TrimSuffix(line, "\n"))
		}
		for _, command := range step.Commands {
			for line := range strings.Lines(command) {
				out.Line(console.Plain, "%s", strings.TrimSuffix(line, "\n"))
			}
		}
		out.Blank()
	}
}
