package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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
		Short: "Fail on a change that breaks manifests or command lines of the last release",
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
			if breaks := slices.Concat(crdBreaks, contractBreaks); len(breaks) > 0 {
				return fmt.Errorf("these changes break the API of %s:\n  %s", base, strings.Join(breaks, "\n  "))
			}
			fmt.Fprintf(cmd.OutOrStdout(), "No break in the %d CRDs of %s, or in its contract.\n", crds, base)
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

// readFolder returns the files of a folder by path. An absent folder has none.
func readFolder(repository, dir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(filepath.Join(repository, dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if files[name], err = os.ReadFile(filepath.Join(repository, name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}
