// Package crash finds the object that has ended a process, and sets it aside.
//
// Go can't recover a panic in a goroutine that a library has started. But such a goroutine
// inherits the labels of its creator, and the runtime's report of a crash shows them. The
// report goes to a file that outlives the container, and the next process reads it.
package crash

import (
	"context"
	"runtime/pprof"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/model/managed"
)

const (
	label = "object"
	// deletion is the name of all work for a deleted object.
	deletion = "deletion"
)

// A suspect is the object that a goroutine works for.
type suspect struct {
	gvk schema.GroupVersionKind
	key types.NamespacedName
	uid types.UID
	// work is one word, such as "read".
	work string
}

// Blame holds an object responsible for the calling goroutine, and for all that it starts
// from now on. Work is one word for what is being done.
func Blame(o managed.Object, work string) {
	if meta.WasDeleted(o) {
		work = deletion
	}
	words := []string{o.GetAPIVersion(), o.GetKind(), o.GetNamespace(), o.GetName(), string(o.GetUID()), work}
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(label, strings.Join(words, " "))))
}

// suspectOf reads the label that Blame has set.
func suspectOf(text string) (suspect, bool) {
	words := strings.Split(text, " ")
	if len(words) != 6 {
		return suspect{}, false
	}
	return suspect{
		gvk: schema.FromAPIVersionAndKind(words[0], words[1]), key: types.NamespacedName{Namespace: words[2], Name: words[3]},
		uid: types.UID(words[4]), work: words[5],
	}, true
}
