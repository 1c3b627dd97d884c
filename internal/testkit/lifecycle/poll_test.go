package lifecycle

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestAnEventIsNewsByItsObjectsVersion(t *testing.T) {
	const start = "100"
	for reason, tc := range map[string]struct {
		version       string
		listed, count int32
		want          bool
	}{
		"an event that was listed before is old":        {"99", 1, 1, false},
		"so is one that was still queued":               {"99", 0, 1, false},
		"even at the version that the step began with":  {start, 0, 1, false},
		"a later version is the step's, however soon":   {"101", 0, 1, true},
		"versions are numbers":                          {"1000", 0, 1, true},
		"a repeat keeps the first one's version":        {"99", 1, 2, true},
		"although the first was still queued":           {"99", 0, 2, true},
		"repeats that were listed before are old":       {"99", 3, 3, false},
		"a version that can't be compared is no excuse": {"", 0, 1, true},
	} {
		event := corev1.Event{InvolvedObject: corev1.ObjectReference{ResourceVersion: tc.version}, Count: tc.count}
		if got := isNews(event, tc.listed, start); got != tc.want {
			t.Errorf("%s: got %t", reason, got)
		}
	}
}
