package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// arrange puts each problem under the first of its causes that is a problem
// too, and returns the rest: failures first, then what holds up the most. Of
// objects that wait for each other, one is a root.
func arrange(problems []*Problem) []*Problem {
	byKey := map[kinds.Key]*Problem{}
	for _, p := range problems {
		byKey[p.Object] = p
	}
	parents := map[*Problem]*Problem{}
	roots := []*Problem{}
	for _, p := range problems {
		i := slices.IndexFunc(p.causes, func(key kinds.Key) bool {
			above := byKey[key]
			for above != nil && above != p {
				above = parents[above]
			}
			return byKey[key] != nil && above == nil
		})
		if i < 0 {
			roots = append(roots, p)
			continue
		}
		parents[p] = byKey[p.causes[i]]
		parents[p].Waiting = append(parents[p].Waiting, p)
	}
	rank := func(p *Problem) int {
		if p.Failing {
			return p.size() + len(problems)
		}
		return p.size()
	}
	slices.SortFunc(roots, func(a, b *Problem) int { return cmp.Or(cmp.Compare(rank(b), rank(a)), a.Object.Compare(b.Object)) })
	return roots
}

func (p *Problem) size() int {
	size := 1
	for _, waiting := range p.Waiting {
		size += waiting.size()
	}
	return size
}

// Print writes the report for a person.
func (r Report) Print(out console.Printer) {
	for _, p := range r.Causes {
		style, since := console.Yellow, ""
		if p.Failing {
			style = console.Red
		}
		if !p.Since.IsZero() {
			since = " for " + duration.HumanDuration(time.Since(p.Since))
		}
		out.Line(style, "%s: %s%s", p.Object, p.Reason, since)
		if p.Message != "" {
			out.Line(console.Plain, "    %s", p.Message)
		}
		p.printWaiting(out, 1)
		out.Blank()
	}
	if r.Unhealthy == 0 {
		out.Line(console.Green, "Healthy: %s.", console.Count(r.Objects, "object"))
		return
	}
	out.Line(console.Bold, "Not healthy: %d of %s, from %s.", r.Unhealthy, console.Count(r.Objects, "object"), console.Count(len(r.Causes), "root cause"))
}

func (p *Problem) printWaiting(out console.Printer, depth int) {
	for _, waiting := range p.Waiting {
		out.Line(console.Faint, "%s%s waits for it", strings.Repeat("    ", depth), waiting.Object)
		waiting.printWaiting(out, depth+1)
	}
}
