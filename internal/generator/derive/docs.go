package derive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/registry"
)

var (
	// upjet returns a whole code block as one import statement.
	importLine = regexp.MustCompile(`(?m)^terraform import\s+\S+\s+(\S.*)$`)
	// wireForm matches azurerm_resource.label.attribute.
	wireForm = regexp.MustCompile(`^(azurerm_\w+)\.[\w-]+\.(\w+)$`)
)

// A page holds the facts of a resource's page in azurerm's docs.
type page struct {
	// imports are the IDs of its import lines.
	imports []string
	// wires are what its examples fill the resource's arguments from, by path.
	wires map[string][]wire
}

// A wire is an attribute of another resource.
type wire struct{ resource, attribute string }

// readPages returns the page of each resource that has one.
func readPages(docs fs.FS, resources []string) (map[string]page, error) {
	// upjet reads only from a disk.
	dir, err := os.MkdirTemp("", "azurerm-docs-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = os.CopyFS(dir, docs)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot copy azurerm's docs: %w", err)
	}
	pages := map[string]page{}
	for _, resource := range resources {
		// upjet files a page under its title, and a title may name another
		// resource. Reading one page at a time keeps it from replacing that one's.
		scraped := registry.NewProviderMetadata("azurerm")
		err := scraped.ScrapeRepo(&registry.ScrapeConfiguration{
			RepoPath:       filepath.Join(dir, strings.TrimPrefix(resource, "azurerm_")+".html.markdown"),
			FileExtensions: []string{".markdown"},
			PreludeXPath:   `//text()[contains(., "page_title")]`,
			CodeXPath:      `//code[@class="language-terraform" or @class="language-hcl"]/text()`,
			ImportXPath:    `//pre/code/text()`,
			FieldDocXPath:  `/nothing`, // The prose is not ours to use.
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read azurerm's page on %s: %w", resource, err)
		}
		for _, found := range scraped.Resources {
			p := page{imports: importsOf(found)}
			if found.Name == resource { // Otherwise the examples are the other resource's.
				p.wires = wiresOf(found)
			}
			pages[resource] = p
		}
	}
	return pages, nil
}

func importsOf(r *registry.Resource) []string {
	var ids []string
	for _, line := range importLine.FindAllStringSubmatch(strings.Join(r.ImportStatements, "\n"), -1) {
		ids = append(ids, strings.Trim(line[1], `"', `))
	}
	return ids
}

func wiresOf(r *registry.Resource) map[string][]wire {
	wires := map[string][]wire{}
	for _, example := range r.Examples {
		for path, expression := range example.References {
			if match := wireForm.FindStringSubmatch(expression); match != nil && !slices.Contains(wires[path], wire{match[1], match[2]}) {
				wires[path] = append(wires[path], wire{match[1], match[2]})
			}
		}
	}
	return wires
}
