package generator

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func pinnedUnder(licence string) Module {
	return Module{Version: "v0.0.1-abc", Files: fstest.MapFS{"LICENSE": {Data: []byte(licence)}, "version/VERSION": {Data: []byte("9.8.7\n")}}}
}

var pinned = pinnedUnder("Mozilla Public License Version 2.0")

// documented gives each field an entry, but for those that are named.
func documented(but ...string) Input {
	in := input()
	entries := "## Arguments Reference\n\n"
	for _, name := range []string{"id", "location", "resource_group_name", "acres", "token", "farm_id"} {
		if !strings.Contains(strings.Join(but, " "), name) {
			entries += "* `" + name + "` - All about it.\n"
		}
	}
	for _, page := range in.Docs.(fstest.MapFS) {
		page.Data = append(page.Data, entries...)
	}
	return in
}

func TestExplainRefuses(t *testing.T) {
	repository := os.DirFS("../..")
	for reason, tc := range map[string]struct {
		in         Input
		azurerm    Module
		repository fs.FS
		want       string
	}{
		"too few meanings":      {documented("acres"), pinned, repository, "only 9 of 10 (90.0%) fields have a meaning, and 95% must"},
		"another licence":       {documented(), pinnedUnder("All rights reserved"), repository, "not under MPL-2.0"},
		"no configuration CRDs": {documented(), pinned, fstest.MapFS{}, "run make generate"},
	} {
		if _, err := Explain(tc.in, tc.azurerm, tc.repository); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q in it", reason, err, tc.want)
		}
	}
}

func TestExplainIsDeterministicAndNamesItsSource(t *testing.T) {
	var first map[string][]byte
	for range 3 {
		e, err := Explain(documented(), pinned, os.DirFS("../.."))
		if err != nil {
			t.Fatal(err)
		}
		if first == nil {
			first = e.Files
		}
		if diff := cmp.Diff(first, e.Files); diff != "" {
			t.Fatalf("-first +later:\n%s", diff)
		}
	}
	for file, want := range map[string][]string{
		"notices/NOTICE":          {"azurerm 9.8.7", AzurermModule + "@v0.0.1-abc", licenceFile},
		"notices/LICENSE.azurerm": {"Mozilla Public License"},
	} {
		for _, text := range want {
			if !strings.Contains(string(first[file]), text) {
				t.Errorf("%s lacks %q", file, text)
			}
		}
	}
}

func TestAnExplanationReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	write := func(content string, names ...string) error {
		e := &Explanation{Files: map[string][]byte{}}
		for _, name := range names {
			e.Files[name] = []byte(content)
		}
		return e.Write(dir)
	}
	if err := write("first", "crds/kept", "crds/old", "schemas/old/old"); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "crds/foreign"), []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := write("second", "crds/kept", "schemas/new"); err != nil {
		t.Fatal(err)
	}
	if err := write("third", "crds/kept", "crds/foreign"); err == nil || !strings.Contains(err.Error(), "crds/foreign is there already") {
		t.Errorf("over a foreign file: got %v", err)
	}
	for name, want := range map[string]string{"crds/kept": "second", "schemas/new": "second", "crds/foreign": "mine"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
	for _, name := range []string{"crds/old", "schemas/old"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			t.Errorf("%s is still there", name)
		}
	}
}
