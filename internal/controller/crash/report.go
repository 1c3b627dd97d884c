package crash

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

var (
	// stack matches the trace of a goroutine that has our label, with the lines before it. The
	// runtime indents the further lines of a panic's value, so none of them passes for a trace.
	stack = regexp.MustCompile(`(?m)^(?:(panic: .*)\n(?:.+\n)*\n)?goroutine \d+ [^\[\n]*\[running[^\n]* labels:\{"` + label + `": "([^"]*)"\}\]:\n((?:.+\n)+)`)
	frame = regexp.MustCompile(`(?m)^(\S+)\(.*\)\n\t(\S+)`)
	// ownFrame matches the functions that only deliver a crash.
	ownFrame = regexp.MustCompile(`^(panic$|runtime\.|internal/|sync\.)`)
	// shared matches goroutines that serve all objects, such as a connection's. Their label
	// is that of whichever object needed them first.
	shared = regexp.MustCompile(`(?m)^created by (net/http|golang\.org/x/net/|google\.golang\.org/grpc|k8s\.io/|sigs\.k8s\.io/)`)
	// runtimeError matches the panics that the runtime words. Any other could quote a secret.
	runtimeError = regexp.MustCompile(`^panic: ((?:runtime error|interface conversion): .*|assignment to entry in nil map|(?:send on|close of) closed channel)$`)
	lockMisused  = regexp.MustCompile(`^(internal/)?sync\.fatal\(`)
	overflowed   = regexp.MustCompile(`\nruntime\.throw\(.*\n.*\nruntime\.newstack\(`)
)

// A culprit is an object that has crashed a process.
type culprit struct {
	suspect

	// cause is the value of its annotation.
	cause string
	// report is the part of the runtime's report that gives all this.
	report string
}

// culpritsIn returns the objects that the runtime's reports blame. A process that ran out
// of memory, got a signal or met a race has none: any goroutine may have been running.
func culpritsIn(reports string) (found []culprit) {
	previous := 0
	for _, at := range stack.FindAllStringSubmatchIndex(reports, -1) {
		report, frames := reports[previous:at[1]], reports[at[6]:at[7]]
		var what string
		switch {
		case at[2] >= 0:
			what = "a panic"
			if worded := runtimeError.FindStringSubmatch(reports[at[2]:at[3]]); worded != nil {
				what = worded[1]
			}
		case lockMisused.MatchString(frames):
			what = "the release of a lock that was not held"
		case overflowed.MatchString(reports[previous:at[0]]):
			what = "a stack overflow"
		}
		previous = at[1]
		if s, ok := suspectOf(reports[at[4]:at[5]]); ok && what != "" && !shared.MatchString(frames) {
			found = append(found, culprit{suspect: s, cause: s.work + ": " + what + placeIn(frames), report: report})
		}
	}
	return found
}

// placeIn names the function that crashed.
func placeIn(frames string) string {
	for _, f := range frame.FindAllStringSubmatch(frames, -1) {
		if !ownFrame.MatchString(f[1]) {
			return fmt.Sprintf(", in %s at %s", path.Base(f[1]), path.Base(f[2]))
		}
	}
	return ""
}

// reportsOf is the inverse of culpritsIn.
func reportsOf(culprits []culprit) string {
	var text strings.Builder
	for _, c := range culprits {
		text.WriteString(c.report + "\n")
	}
	return text.String()
}
