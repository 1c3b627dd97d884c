package convert

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/check"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// keepOrphans refuses policies that allow deleting, if another document of the same object has Orphan. One may
// be a patch of the other. Orphan has overruled them so far, but as two lists the patch's would replace the base's.
func (r *run) keepOrphans() {
	orphans := map[kinds.Key]manifest.Object{}
	for _, o := range r.moved {
		if values.String(o.written.Object, deletionPath) == string(xpv2.DeletionOrphan) {
			orphans[kinds.KeyOf(o.written.Unstructured)] = o.written
		}
	}
	for _, o := range r.moved {
		orphan, has := orphans[kinds.KeyOf(o.written.Unstructured)]
		deletes := slices.ContainsFunc(values.Strings(values.Get(o.written.Object, policiesPath)), func(action string) bool {
			return action == string(xpv2.ManagementActionAll) || action == string(xpv2.ManagementActionDelete) || isVariable(action)
		})
		if has && deletes && values.Get(o.written.Object, deletionPath) == nil {
			o.faults = nil
			o.fail(policiesPath, "it allows Delete, and %s gives the same object the deletionPolicy Orphan, which a patch would no longer keep. Give this document a deletionPolicy too",
				manifest.Place(orphan.File, orphan.Line))
			r.add(check.Findings(o.written, o.faults)...)
		}
	}
}
