package reconcile

import (
	"errors"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// A Preview is what can be said of an object before Azure is asked anything.
type Preview struct {
	// ID is "" if Azure assigns it, or if the spec doesn't give it.
	ID, ExternalName string
	// Changes are the fields that a create would set.
	Changes []diff.Change
	// Ignored explains the fields that are set to no effect.
	Ignored []string
	// Unenforced explains those of them that would stop a create.
	Unenforced []string
	// Generated says that the ID follows from the object's UID.
	Generated bool
	// Faults are what Assess would hold against the spec, each starting with
	// its field where it has one.
	Faults []string
}

// PreviewOf reads a spec as Assess does, and applies the rules that need no request.
func PreviewOf(r Request, ambient kind.Ambient, cloud declare.Cloud) Preview {
	a := &Assessment{Request: r, connection: &Connection{engine: New(Options{AllowTenantFiles: true}), ambient: ambient}}
	errs := []error{a.recall()}
	a.decodeIn(cloud)
	arguments := a.createArguments()
	if a.writes() {
		errs = append(errs, a.inputErr)
		errs = append(errs, validate(a.Kind, arguments, func(path string) bool {
			return a.Policy.ShouldCreate() || sets(a.spec, path)
		})...)
	}
	id, err := a.namedID()
	if id == "" && err == nil {
		id, err = a.predictedID(arguments)
	}
	if id == "" && err == nil && !a.Policy.ShouldCreate() {
		err = errors.New(externalName + " must be set to the resource's Azure ID: it identifies the resource")
	}
	p := Preview{ID: id, ExternalName: a.ExternalName, Ignored: a.Ignored, Unenforced: a.unenforced, Generated: a.ExternalName == "" && a.generates(), Changes: diff.Compare(a.Kind.Fields, nil, arguments, kind.ForProvider)}
	if err = errors.Join(append(errs, err)...); err != nil {
		p.Faults = strings.Split(a.AsWritten(a.scrub(err.Error())), "\n")
	}
	return p
}

func sets(spec values.Block, path string) bool {
	parent, name := values.Split(path)
	return slices.ContainsFunc(values.BlocksAt(spec, parent), func(b values.Block) bool { return b[name] != nil })
}
