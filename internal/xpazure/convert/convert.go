// Package convert rewrites manifests: cluster-scoped objects as namespaced ones, and former
// fields as today's. It changes the objects' values, and package edit has the text follow.
package convert

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/check"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/convert/edit"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// Options say what to convert to.
type Options struct {
	Kinds kinds.Set
	// Namespace receives the cluster-scoped objects. If it is empty, they keep their scope.
	Namespace string
	// ConfigKind is the kind that configurations become: ClusterProviderConfig or ProviderConfig.
	ConfigKind string
	// RepointSecrets lets a Secret or ConfigMap of another namespace become its namesake in Namespace.
	RepointSecrets bool
	// Live returns an object of the cluster, or nil. It is nil if there is no cluster.
	Live func(context.Context, kinds.Key) (*unstructured.Unstructured, error)
}

// A File is a source and its new text, in UTF-8.
type File struct {
	manifest.Source

	Text    []byte
	Changed bool
}

// A Result is what a conversion has come to. Its files count only if there is no error.
type Result struct {
	Files []File
	// Converted counts the objects that were changed, and Current those of the family that need
	// no change. Left counts the documents that need one, and did not get it.
	Converted, Current, Left int
	Errors                   int
	Findings                 []check.Finding
}

// A run is one conversion.
type run struct {
	Options
	Result

	// moved are the objects that have come into the namespace, and family all of the family, as they are now.
	moved  []*object
	family []*unstructured.Unstructured
}

// Sources converts files. Its error is the cluster's, and says nothing of the manifests.
func Sources(ctx context.Context, sources []manifest.Source, options Options) (Result, error) {
	r := run{Options: options}
	order := map[string]int{}
	for i, source := range sources {
		file := File{Source: source}
		for _, piece := range source.Pieces {
			text, err := r.piece(ctx, source.File, piece)
			if err != nil {
				return Result{}, err
			}
			file.Text, file.Changed = append(file.Text, text...), file.Changed || !bytes.Equal(text, piece.Text)
		}
		r.Files, order[source.File] = append(r.Files, file), i
	}
	r.noteNeeds()
	r.keepOrphans()
	slices.SortStableFunc(r.Findings, func(a, b check.Finding) int {
		return cmp.Or(cmp.Compare(order[a.File], order[b.File]), cmp.Compare(a.Line, b.Line))
	})
	return r.Result, nil
}

// piece returns the new text of a document.
func (r *run) piece(ctx context.Context, file string, piece manifest.Piece) ([]byte, error) {
	hints := edit.Hints{Successors: map[string][]string{"deletionPolicy": {"managementPolicies"}}, After: map[string]string{"namespace": "name", "kind": "name"}}
	before := r.Converted
	for _, written := range piece.Objects {
		if !kinds.InFamily(written.GroupVersionKind().GroupKind()) {
			r.noteMentions(written)
			continue
		}
		if err := r.object(ctx, written, hints); err != nil {
			return nil, err
		}
	}
	if len(piece.Objects) == 0 && r.Namespace != "" && mentionsClusterScope(piece.Value) {
		r.Left++
		r.add(check.Finding{Severity: check.Warning, File: file, Line: piece.Line, Message: leftToEdit})
	}
	if r.Converted == before {
		return piece.Text, nil
	}
	retypeList(piece)
	text, err := edit.To(piece.Text, piece.Value, hints)
	if err != nil {
		r.add(check.Finding{Severity: check.Error, File: file, Line: piece.Line, Message: "cannot rewrite the document: " + err.Error()})
	}
	return text, nil
}

// object changes the value of one of the family's objects in its document.
func (r *run) object(ctx context.Context, written manifest.Object, hints edit.Hints) error {
	o := newObject(r.Options, written, hints)
	if err := o.convert(ctx); err != nil {
		return err
	}
	r.add(check.Findings(o.written, o.faults)...)
	switch {
	case o.left:
		r.Left++
		return nil
	case values.Format(o.Object.Object) == values.Format(written.Object):
		r.Current++
	default:
		r.Converted++
		clear(written.Object)
		maps.Copy(written.Object, o.Object.Object)
	}
	if r.family = append(r.family, o.Unstructured); o.moves && o.kind != nil {
		r.moved = append(r.moved, o)
	}
	return nil
}

// retypeList gives a typed list, such as an AccountList, the apiVersion that all its items have.
func retypeList(piece manifest.Piece) {
	list, _ := piece.Value.(map[string]any)
	first := piece.Objects[0]
	if values.String(list, "kind") == first.GetKind()+"List" && !slices.ContainsFunc(piece.Objects, func(o manifest.Object) bool { return o.GetAPIVersion() != first.GetAPIVersion() }) {
		list["apiVersion"] = first.GetAPIVersion()
	}
}

func (r *Result) add(findings ...check.Finding) {
	for _, f := range findings {
		if r.Findings = append(r.Findings, f); f.Severity == check.Error {
			r.Errors++
		}
	}
}

// Failure says why the files must not be used, or is nil.
func (r Result) Failure() error {
	switch {
	case r.Errors > 0:
		return fmt.Errorf("nothing was converted, because of %s", console.Count(r.Errors, "error"))
	case r.Converted+r.Current > 0:
		return nil
	case r.Left > 0:
		return fmt.Errorf("nothing could be converted: %s left, as the warnings say", console.Count(r.Left, "document"))
	}
	return errors.New("nothing could be converted: the input has no object of this family")
}

// Summary is for a result that has not failed.
func (r Result) Summary() string {
	changed := slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return !f.Changed })
	parts := []string{fmt.Sprintf("Converted %s in %s.", console.Count(r.Converted, "object"), console.Count(len(changed), "file"))}
	if r.Current > 0 {
		parts = append(parts, fmt.Sprintf("Made no change to %s.", console.Count(r.Current, "object")))
	}
	if r.Left > 0 {
		parts = append(parts, fmt.Sprintf("Left %s for you to edit.", console.Count(r.Left, "document")))
	}
	return strings.Join(parts, " ")
}
