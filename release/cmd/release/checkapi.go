package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/semver"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/apicheck"
	"github.com/providerazure/provider-azure/release/internal/git"
)

func checkAPICommand(repository *string) *cobra.Command {
	var base, version string
	cmd := &cobra.Command{
		Use:   "check-api",
		Short: "Fail on a change that breaks manifests, command lines or Go programs of the last release",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			ctx, history := cmd.Context(), git.Repository(*repository)
			if base == "" {
				if base, err = lastRelease(ctx, history, version); err != nil {
					return err
				}
			}
			commit, err := history.Commit(ctx, base)
			if err != nil {
				return err
			}
			crds, crdBreaks, err := compareFolder(ctx, history, commit, family.CRDDir, apicheck.Compare)
			if err != nil {
				return err
			}
			_, contractBreaks, err := compareFolder(ctx, history, commit, apicheck.ContractDir, apicheck.CompareContracts)
			if err != nil {
				return err
			}
			_, goBreaks, err := compareFolder(ctx, history, commit, apicheck.GoDir, apicheck.CompareGo)
			if err != nil {
				return err
			}
			if breaks := slices.Concat(crdBreaks, contractBreaks, goBreaks); len(breaks) > 0 {
				return fmt.Errorf("these changes break the API of %s:\n  %s", base, strings.Join(breaks, "\n  "))
			}
			fmt.Fprintf(cmd.OutOrStdout(), "No break in the %d CRDs of %s, in its contract or in its Go API.\n", crds, base)
			return nil
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "The git ref to compare with. The default is the last release, else where this branch left main.")
	cmd.Flags().StringVar(&version, "version", "", "The version being released, whose own tag doesn't count.")
	return cmd
}

// lastRelease returns the highest tag in HEAD's history that is not a
// pre-release, or else the merge base with the main branch.
func lastRelease(ctx context.Context, history git.Repository, except string) (string, error) {
	tags, err := history.Tags(ctx)
	if err != nil {
		return "", err
	}
	tags = slices.DeleteFunc(tags, func(tag string) bool {
		return tag == except || !semver.IsValid(tag) || semver.Prerelease(tag) != ""
	})
	if len(tags) == 0 {
		return history.MergeBase(ctx, "")
	}
	return slices.MaxFunc(tags, semver.Compare), nil
}

// A comparison returns the breaks between two sets of files, given by path.
type comparison func(released, current map[string][]byte) ([]string, error)

// compareFolder returns how many files a folder has in a commit, and what the work tree breaks of them.
func compareFolder(ctx context.Context, history git.Repository, commit, dir string, compare comparison) (files int, breaks []string, err error) {
	released, err := history.Files(ctx, commit, dir)
	if err != nil {
		return 0, nil, err
	}
	current, err := readFolder(string(history), dir)
	if err != nil {
		return 0, nil, err
	}
	breaks, err = compare(released, current)
	return len(released), breaks, err
}

// readFolder returns the files below a folder by path. An absent folder has none.
func readFolder(repository, dir string) (map[string][]byte, error) {
	files, tree := map[string][]byte{}, os.DirFS(repository)
	err := fs.WalkDir(tree, dir, func(name string, entry fs.DirEntry, err error) error {
		if name == dir && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(tree, name)
		}
		return err
	})
	return files, err
}
