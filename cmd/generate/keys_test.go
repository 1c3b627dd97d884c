package main

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
)

// fullest gives every field a value, each list two items and each map the key "k".
func fullest(s *schema.Field) any {
	var item any = "dGV4dA==" // Some keys are decoded from base64.
	switch {
	case s.Members != nil:
		block := values.Block{}
		for name, member := range s.Members {
			if !member.WriteOnly { // No read gives one.
				block[name] = fullest(member)
			}
		}
		item = block
	case s.Item != nil:
		item = fullest(s.Item)
	}
	switch {
	case s.Single:
		return item
	case s.Type == schema.TypeMap:
		return values.Block{"k": item}
	case s.Type == schema.TypeList, s.Type == schema.TypeSet:
		return []any{item, item}
	}
	return item
}

// spelledOut returns the keys of the fullest resource that a listed key stands for.
func spelledOut(key string) []string {
	if !strings.Contains(key, "<index>") {
		return []string{strings.ReplaceAll(key, "<key>", "k")}
	}
	return append(spelledOut(strings.Replace(key, "<index>", "0", 1)), spelledOut(strings.Replace(key, "<index>", "1", 1))...)
}

func TestEachPageListsTheKeysThatArePublished(t *testing.T) {
	in, err := input(t.Context())
	must(t, err)
	row := regexp.MustCompile("(?m)^\\| `([^`]+)` \\|")
	var all []string
	for _, k := range explained(t).Kinds {
		// A read gives the fields of the driver's schema, and so none that azurerm has dropped.
		runs := in.Driver
		if k.Member == family.Entra {
			runs = in.Entra.Driver
		}
		resource, err := runs.Schema(k.Entry, k.Declared)
		must(t, err)
		observed := fullest(&schema.Field{Members: resource.Members, Single: true}).(values.Block)
		for f := range k.Fields.All() { // The API shows some lists of blocks as one block.
			parent, _ := values.Split(f.Path)
			for _, b := range values.BlocksAt(observed, parent) {
				if blocks := values.Blocks(b[f.Name]); f.Single && len(blocks) > 0 {
					b[f.Name] = blocks[0]
				} else if f.IsList() && len(blocks) == 1 {
					b[f.Name] = []any{blocks[0], blocks[0]}
				}
			}
		}
		published := reconcile.DetailsOf(k, observed)
		maps.Copy(published, reconcile.GivenOnce(k, observed))

		page, err := os.ReadFile(filepath.Join(repository, "docs/reference", k.Member, k.FileName()+".md"))
		must(t, err)
		_, section, found := strings.Cut(string(page), "## Connection Secret")
		var listed []string
		for _, match := range row.FindAllStringSubmatch(section, -1) {
			listed = append(listed, spelledOut(match[1])...)
		}
		slices.Sort(listed)
		if diff := cmp.Diff(slices.Sorted(maps.Keys(published)), listed); diff != "" || !found {
			t.Errorf("%s of %s: -published +listed:\n%s", k.Name, k.Member, diff)
		}
		all = append(all, listed...)
	}
	for _, key := range []string{"kubeconfig", "kubeconfig.clientkey", "password", "attribute.primary_access_key", "attribute.kube_config.0.password"} {
		if !slices.Contains(all, key) {
			t.Errorf("no page lists %s", key)
		}
	}
}
