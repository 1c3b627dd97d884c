package plan

import (
	"cmp"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

func untilExists(key kinds.Key) string { return unknown.Until(key.String() + " exists") }

// isOnItsWay reports whether an object's provider is still to finish creating its resource.
func isOnItsWay(o managed.Object) bool {
	remembered, _, _ := record.Of(o) // Its own plan reports a damaged one.
	return o.Policy(true).ShouldCreate() && !meta.WasDeleted(o) && (remembered.Creating || o.AtProvider()["id"] == nil)
}

// promise makes an object look as it will to references once its resource is
// created. The ID is unknown, unless the object had that very one before.
func promise(k *kind.Kind, o managed.Object, id string) {
	standIn := untilExists(kinds.KeyOf(o.Unstructured))
	remembered, _, _ := record.Of(o)
	if !strings.EqualFold(remembered.ID, id) {
		id = ""
	}
	record.Record{ID: id}.Put(o)
	name := o.GetName()
	if k.Declared.Identity.Naming == declare.ByID {
		name = standIn
	}
	meta.SetExternalName(o, cmp.Or(meta.GetExternalName(o), name))
	o.RemoveConditions(xpv2.TypeReady, xpv2.TypeSynced)
	o.SetAtProvider(complete(k.Fields, values.CopyBlock(o.ForProvider()), standIn))
}

// complete puts a stand-in wherever a status has no text that a reference could read.
func complete(fields kind.Fields, status map[string]any, standIn string) map[string]any {
	for _, f := range fields {
		if !f.InStatus() {
			continue
		}
		if values.IsZero(status[f.JSON]) {
			status[f.JSON] = placeholder(f, standIn)
		}
		if f.IsBlock() {
			for _, b := range values.Blocks(status[f.JSON]) {
				complete(f.Fields, b, standIn)
			}
		}
	}
	return status
}

func placeholder(f *kind.Field, standIn string) any {
	var v any = standIn
	switch {
	case f.IsBlock():
		v = map[string]any{}
	case f.ItemType() != schema.TypeString || f.Schema.Type == schema.TypeMap:
		return nil
	}
	if f.IsList() {
		return []any{v}
	}
	return v
}
