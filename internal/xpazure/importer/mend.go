package importer

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// A draft is the arguments of a manifest on their way to passing azurerm's rules, which
// are stricter than Azure's. No edit changes what the manifest means for the resource:
// a field that is added has Azure's value, and one that is taken out keeps it.
type draft struct {
	kind     *kind.Kind
	observed values.Block
	validate func(values.Block) driver.Faults
}

// An edit changes a field in one block of the arguments, given the same block as it was observed.
type edit func(f *kind.Field, block, observed values.Block)

// mend makes edits for as long as one leaves fewer faults, and returns the faults that remain.
func (d draft) mend(arguments values.Block) (values.Block, driver.Faults) {
	faults := d.faultsOf(arguments)
	for len(faults) > 0 {
		better, fewer := d.improve(arguments, faults)
		if better == nil {
			break
		}
		arguments, faults = better, fewer
	}
	return arguments, faults
}

func (d draft) faultsOf(arguments values.Block) driver.Faults {
	return d.validate(d.kind.WithCreateDefaults(arguments))
}

// improve returns the result of the first edit that helps, or nil. Those that say more go first.
func (d draft) improve(arguments values.Block, faults driver.Faults) (values.Block, driver.Faults) {
	for _, e := range []edit{addObserved, addSecret, dropRefused, dropHollow} {
		for _, f := range d.concerned(faults) {
			edited := values.CopyBlock(arguments)
			d.apply(e, f, d.kind.Fields, edited, d.observed)
			if values.Format(edited) == values.Format(arguments) {
				continue
			}
			if left := d.faultsOf(edited); len(left) < len(faults) {
				return edited, left
			}
		}
	}
	return nil, nil
}

// concerned lists the fields at fault, those that they need, and the blocks around them.
func (d draft) concerned(faults driver.Faults) (fields []*kind.Field) {
	for _, fault := range faults {
		var paths []string
		if f := d.kind.Fields.Find(fault.Field); f != nil {
			paths = slices.Concat([]string{f.Path}, f.Schema.RequiredWith, f.Schema.AtLeastOneOf, f.Schema.ExactlyOneOf)
		}
		for path, _ := values.Split(fault.Field); path != ""; path, _ = values.Split(path) {
			paths = append(paths, path)
		}
		for _, path := range paths {
			if f := d.kind.Fields.Find(path); f != nil && f.InSpec() && f.Former == nil && !slices.Contains(fields, f) {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// apply edits each block that holds a field. The arguments have their items in the observed order.
func (d draft) apply(e edit, target *kind.Field, fields kind.Fields, block, observed values.Block) {
	for f := range fields.Arguments() {
		if f == target {
			e(f, block, observed)
		} else if strings.HasPrefix(target.Path, f.Path+".") {
			held := values.Blocks(observed[f.Name])
			for i, item := range values.Blocks(block[f.Name]) {
				if i < len(held) {
					d.apply(e, target, f.Fields, item, held[i])
				}
			}
		}
	}
}

// addObserved spells out a value that was left out as empty or as the default.
func addObserved(f *kind.Field, block, observed values.Block) {
	switch v := observed[f.Name]; {
	case block[f.Name] != nil || v == nil || v == "" || (f.Sensitive && !f.IsBlock()):
	case f.Single:
		block[f.Name] = essenceOfBlock(f.Fields, values.Blocks(v)[0], nil)
	case f.IsBlock():
		block[f.Name] = blocks(f, v, nil)
	default:
		block[f.Name] = asAllowed(f, v)
	}
}

// addSecret asks for a secret that Azure must have been given, as nothing else is there in its place.
func addSecret(f *kind.Field, block, _ values.Block) {
	if block[f.Name] == nil && isSecret(f) {
		block[f.Name] = standIn(f)
	}
}

// dropRefused leaves a value to Azure.
func dropRefused(f *kind.Field, block, _ values.Block) {
	if !isRequired(f) && !f.IsBlock() {
		delete(block, f.Name)
	}
}

// dropHollow leaves a block to Azure that it reports although it is not in use.
func dropHollow(f *kind.Field, block, _ values.Block) {
	if f.IsBlock() && !isRequired(f) && isHollow(block[f.Name]) {
		delete(block, f.Name)
	}
}

func isHollow(v any) bool {
	hollow := true
	values.EachScalar(v, "", func(_ string, scalar any) { hollow = hollow && (values.IsZero(scalar) || unknown.In(scalar)) })
	return hollow
}

// asFound returns the annotation that names a manifest's secrets, its texts that could not be read, and its fields that are at fault.
func asFound(k *kind.Kind, arguments values.Block, faults driver.Faults) string {
	var names []string
	for f := range k.Fields.All() {
		parent, _ := values.Split(f.Path)
		unread := slices.ContainsFunc(values.BlocksAt(arguments, parent), func(b values.Block) bool { return b[f.Name] == "" || (b[f.Name] != nil && isSecret(f)) })
		if f.InSpec() && (unread || slices.ContainsFunc(faults, func(fault driver.Fault) bool { return fault.Field == f.Path })) {
			names = append(names, strings.TrimPrefix(k.ManifestPath(f.Path), kind.ForProvider+"."))
		}
	}
	return strings.Join(names, ", ")
}
