package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-logr/logr"

	"github.com/providerazure/provider-azure/internal/driver/azuread"
	"github.com/providerazure/provider-azure/internal/generator"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// entra asks azuread's plugin for its schemas. On a platform for which none is pinned, those
// of the last run stand in, and the examples are checked by them alone.
func entra() (p generator.Plugin, err error) {
	var stored []byte
	if !azuread.Pinned() {
		if stored, err = os.ReadFile(filepath.Join("config", "catalog", family.Entra, generator.SchemasFile)); err != nil {
			return p, err
		}
	}
	d := azuread.New(stored, logr.Discard())
	schemas, err := d.Schemas()
	if err != nil {
		return p, err
	}
	text, err := json.MarshalIndent(schemas, "", " ")
	return generator.Plugin{Driver: d.Lenient(), Resources: slices.Sorted(maps.Keys(schemas.Resources)), Schemas: append(text, '\n'), Prose: schemas.Prose}, err
}
