package dist

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"runtime/debug"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// prunedModules is the folder through which a build reaches a published module that it prunes.
const prunedModules = "./.cache/"

// sbom lists, as CycloneDX, the modules that the linker put into a binary, and what is
// pinned beside it. It has no time stamp or serial number, so that it is reproducible too.
func sbom(name, version string, program xpkg.Program, info *debug.BuildInfo) ([]byte, error) {
	components := []cdx.Component{library("stdlib", strings.TrimPrefix(info.GoVersion, "go"))}
	for _, module := range info.Deps {
		switch source := module.Replace; {
		case source == nil, strings.HasPrefix(source.Path, prunedModules):
			components = append(components, library(module.Path, module.Version))
		case !strings.HasPrefix(source.Path, "."): // Any other folder is this repository's own code.
			components = append(components, library(source.Path, source.Version))
		}
	}
	if p := program.Plugin; p != nil {
		components = append(components, shipped(*p, "pkg:conda/"+p.Name+"@"+p.Version+"?channel=conda-forge"))
	}
	if l := program.Loader; l != nil {
		components = append(components, shipped(l.Pinned, "pkg:rpm/almalinux/"+l.Name+"@"+l.Version))
	}
	bom := cdx.NewBOM()
	bom.Components = &components
	bom.Metadata = &cdx.Metadata{Component: &cdx.Component{
		Type:    cdx.ComponentTypeApplication,
		Name:    name,
		Version: version,
		Hashes:  &[]cdx.Hash{{Algorithm: cdx.HashAlgoSHA256, Value: fmt.Sprintf("%x", sha256.Sum256(program.Binary))}},
	}}
	var out bytes.Buffer
	err := cdx.NewBOMEncoder(&out, cdx.BOMFileFormatJSON).SetPretty(true).EncodeVersion(bom, cdx.SpecVersion1_6)
	return out.Bytes(), err
}

func shipped(p xpkg.Pinned, purl string) cdx.Component {
	return cdx.Component{
		BOMRef: purl, PackageURL: purl, Type: cdx.ComponentTypeApplication, Name: p.Name, Version: p.Version,
		Hashes:             &[]cdx.Hash{{Algorithm: cdx.HashAlgoSHA256, Value: p.Checksum}},
		Licenses:           &cdx.Licenses{{License: &cdx.License{ID: p.Licence}}},
		ExternalReferences: &[]cdx.ExternalReference{{Type: cdx.ERTypeSourceDistribution, URL: p.Source}},
	}
}

func library(path, version string) cdx.Component {
	purl := "pkg:golang/" + path + "@" + strings.ReplaceAll(version, "+", "%2B")
	return cdx.Component{BOMRef: purl, PackageURL: purl, Type: cdx.ComponentTypeLibrary, Name: path, Version: version}
}
