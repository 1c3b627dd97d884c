package takeover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/plan"
)

// outOfReach are the failures that may be this command's alone, and so tell nothing of what a provider would do.
var outOfReach = []failure.Reason{
	failure.CredentialsUnavailable, failure.SecretUnavailable, failure.AzureRefused, failure.AzureUnavailable,
	failure.Throttled, failure.PluginFailed, failure.ReconcileError,
}

// unplanned reports whether a plan can't say all that would be written for an object.
func unplanned(item plan.Item) bool { return item.Action == plan.Fail || item.Action == plan.Unknown }

// reconcile finds what a plan says beside its writes.
func (f findings) reconcile(first plan.Report, objects []*unstructured.Unstructured) {
	for _, note := range first.Notes {
		f.add(Note, Reconcile, note)
	}
	paused := sets.New[kinds.Key]()
	for _, u := range objects {
		if o := (managed.Object{Unstructured: u}); meta.IsPaused(o) || o.Policy(true).IsPaused() {
			paused.Insert(kinds.KeyOf(u))
		}
	}
	for _, item := range first.Items {
		switch {
		case paused.Has(item.Object):
			f.add(Changes, Reconcile, "these objects are paused, so they were not compared with Azure: they may write once they are resumed", item.Object)
			continue
		case item.Action == plan.Fail && !slices.Contains(outOfReach, item.Reason):
			f.add(Blocks, Reconcile, fmt.Sprintf("our provider would fail with %s: %s", item.Reason, item.Message), item.Object)
		case unplanned(item):
			f.add(Unread, Reconcile, "what would be written is not known: "+cmp.Or(item.Message, strings.Join(item.Notes, "; ")), item.Object)
		case item.Action == plan.None && item.Message != "":
			f.add(Note, Reconcile, item.Message, item.Object)
		}
		for _, note := range item.Notes {
			if strings.HasPrefix(note, "spec.") {
				f.add(Changes, Fields, titled(item.Object, note), item.Object)
			} else if item.Action == plan.None {
				f.add(Changes, Reconcile, note, item.Object)
			}
		}
	}
}
