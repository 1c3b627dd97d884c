// Package gomodule releases the Go module in apis/. Go finds a version of a
// module in a folder by a tag that starts with the folder's name.
package gomodule

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/providerazure/provider-azure/release/internal/program"
)

const (
	folder = "apis"
	remote = "origin"
)

// A Tag is the module's tag for one release.
type Tag struct {
	Name, Commit string

	repository string
	published  bool
}

// Plan returns the tag that belongs on the commit of a release's own tag. It
// fails if Go would reject that version, or if origin has the tag on another commit.
func Plan(ctx context.Context, repository, version string) (Tag, error) {
	t := Tag{Name: folder + "/" + version, repository: repository}
	var err error
	if t.Commit, err = t.git(ctx, "rev-parse", "--verify", "refs/tags/"+version+"^{commit}"); err != nil {
		return t, fmt.Errorf("cannot find the tag %s: %w", version, err)
	}
	goMod, err := t.git(ctx, "show", t.Commit+":"+folder+"/go.mod")
	if err != nil {
		return t, fmt.Errorf("cannot read %s/go.mod of %s: %w", folder, version, err)
	}
	if err := checkMajor(modfile.ModulePath([]byte(goMod)), version); err != nil {
		return t, err
	}
	// An annotated tag is listed twice, with its commit on the second line.
	listing, err := t.git(ctx, "ls-remote", remote, t.ref(), t.ref()+"^{}")
	if err != nil {
		return t, fmt.Errorf("cannot look up %s: %w", t.Name, err)
	}
	t.published = listing != ""
	if commit, _, _ := strings.Cut(listing[strings.LastIndex(listing, "\n")+1:], "\t"); t.published && commit != t.Commit {
		return t, fmt.Errorf("%s is already on commit %s, and %s is on %s: choose a new version", t.Name, commit, version, t.Commit)
	}
	return t, nil
}

// Push writes the tag to origin, unless it is there. It never moves a tag.
func (t Tag) Push(ctx context.Context) error {
	if t.published {
		return nil
	}
	if _, err := t.git(ctx, "push", remote, t.Commit+":"+t.ref()); err != nil {
		return fmt.Errorf("cannot push %s: %w", t.Name, err)
	}
	return nil
}

// checkMajor applies Go's rule that a module's path ends in its major version, from v2 on.
func checkMajor(path, version string) error {
	want, suffix, _ := module.SplitPathVersion(path)
	if module.MatchPathMajor(version, suffix) {
		return nil
	}
	if major := semver.Major(version); major != "v0" && major != "v1" {
		want += "/" + major
	}
	return fmt.Errorf("cannot release the module %s as %s: Go needs the path %s, in %s/go.mod and in every import", path, version, want, folder)
}

func (t Tag) ref() string { return "refs/tags/" + t.Name }

func (t Tag) git(ctx context.Context, args ...string) (string, error) {
	return program.Output(ctx, t.repository, "git", args...)
}
