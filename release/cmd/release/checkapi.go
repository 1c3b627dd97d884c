package main

import (
	"context"
	"fmt"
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
		Short: "Fail if the CRDs break manifests that the last release accepted",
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
			released, err := history.Files(ctx, commit, family.CRDDir)
			if err != nil {
				return err
			}
			current, err := readCRDs(*repository)
			if err != nil {
				return err
			}
			breaks, err := apicheck.Compare(released, current)
			if err != nil {
				return err
			}
			if len(breaks) > 0 {
				return fmt.Errorf("these changes break the API of %s:\n  %s", base, strings.Join(breaks, "\n  "))
			}
			fmt.Fprintf(cmd.OutOrStdout(), "No break in the %d CRDs of %s.\n", len(released), base)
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

func readCRDs(repository string) (map[string][]byte, error) {
	entries, err := os.ReadDir(filepath.Join(repository, family.CRDDir))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		name := path.Join(family.CRDDir, entry.Name())
		if files[name], err = os.ReadFile(filepath.Join(repository, name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}
