package dist

import (
	"encoding/json"
	"runtime/debug"
	"slices"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

func TestSBOMListsWhatWasLinked(t *testing.T) {
	const azurerm = "github.com/hashicorp/terraform-provider-azurerm"
	folder := func(path string) *debug.Module { return &debug.Module{Path: path, Version: "(devel)"} }
	text, err := sbom("provider", "v1.2.3", xpkg.Program{}, &debug.BuildInfo{GoVersion: "go1.26.8", Deps: []*debug.Module{
		{Path: "example.com/plain", Version: "v1.0.0"},
		{Path: "example.com/replaced", Version: "v3.0.0+incompatible", Replace: &debug.Module{Path: "example.com/fork", Version: "v2.0.0+incompatible"}},
		{Path: azurerm, Version: "v1.44.1-0.20260824201233-fae580791926", Replace: folder("./.cache/azurerm")},
		{Path: azurerm + "/crossplane", Version: "v0.0.0", Replace: folder("./internal/azurerm")},
		{Path: "github.com/providerazure/provider-azure/apis", Version: "v1.2.3", Replace: folder("./apis")},
	}})
	if err != nil {
		t.Fatal(err)
	}
	var bom cdx.BOM
	if err := json.Unmarshal(text, &bom); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, component := range *bom.Components {
		got = append(got, component.PackageURL)
	}
	want := []string{
		"pkg:golang/stdlib@1.26.8",
		"pkg:golang/example.com/plain@v1.0.0",
		"pkg:golang/example.com/fork@v2.0.0%2Bincompatible",
		"pkg:golang/" + azurerm + "@v1.44.1-0.20260824201233-fae580791926",
	}
	if !slices.Equal(got, want) {
		t.Errorf("want %q, got %q", want, got)
	}
}
