package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/dist"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// A selection is the part of a release that a command works on.
type selection struct {
	dist      dist.Dist
	members   []family.Member
	platforms []v1.Platform
}

// selectionCommand returns a command with the flags that make a selection.
func selectionCommand(use, short string, repository *string, run func(*cobra.Command, selection) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	registry := cmd.Flags().String("registry", "", "The host and organisation that the packages are published to.")
	version := cmd.Flags().String("version", "", "The version, such as v1.2.3.")
	members := cmd.Flags().StringSlice("member", nil, "A member of the family. Repeat it for several.")
	platforms := cmd.Flags().StringSlice("platform", []string{"linux/amd64"}, "A platform. Repeat it for several.")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		release, err := xpkg.NewRelease(*registry, *version)
		if err != nil {
			return err
		}
		s := selection{dist: dist.Dist{Release: release, Repository: *repository}}
		if s.members, err = selectMembers(*repository, *members); err != nil {
			return err
		}
		for _, text := range slices.Compact(slices.Sorted(slices.Values(*platforms))) {
			platform, err := v1.ParsePlatform(text)
			if err != nil {
				return err
			}
			s.platforms = append(s.platforms, *platform)
		}
		return run(cmd, s)
	}
	return cmd
}

func selectMembers(repository string, names []string) ([]family.Member, error) {
	all, err := family.Load(repository)
	if err != nil {
		return nil, err
	}
	var valid []string
	for _, member := range all {
		valid = append(valid, member.Name)
	}
	for _, name := range names {
		if !slices.Contains(valid, name) {
			return nil, fmt.Errorf("unknown member %q; the valid ones are: %s", name, strings.Join(valid, " "))
		}
	}
	return slices.DeleteFunc(all, func(m family.Member) bool { return !slices.Contains(names, m.Name) }), nil
}

func packageCommand(repository *string) *cobra.Command {
	var commands []string
	cmd := selectionCommand("package", "Turn the binaries in bin/ into packages, archives and SBOMs in dist/", repository,
		func(cmd *cobra.Command, s selection) error {
			report := reporter(cmd.OutOrStdout())
			for _, platform := range s.platforms {
				for _, member := range s.members {
					if err := report(s.dist.WritePackage(member, platform)); err != nil {
						return err
					}
				}
				for _, name := range commands {
					if err := report(s.dist.WriteArchive(name, platform)); err != nil {
						return err
					}
				}
			}
			return nil
		})
	cmd.Flags().StringSliceVar(&commands, "cli", nil, "A command in bin/ to write an archive of.")
	return cmd
}

func checksumsCommand(repository *string) *cobra.Command {
	var version string
	cmd := &cobra.Command{
		Use:   "checksums",
		Short: "Write the checksums of one version's files in dist/",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			d := dist.Dist{Release: xpkg.Release{Version: version}, Repository: *repository}
			return reporter(cmd.OutOrStdout())(d.WriteChecksums())
		},
	}
	cmd.Flags().StringVar(&version, "version", "", "The version, such as v1.2.3.")
	return cmd
}

func pushCommand(repository *string) *cobra.Command {
	return selectionCommand("push", "Push the packages in dist/ as multi-platform indexes", repository,
		func(cmd *cobra.Command, s selection) error {
			return s.dist.Push(cmd.Context(), cmd.OutOrStdout(), s.members, s.platforms)
		})
}

// reporter returns a function that prints a written file's name and size, or passes on an error.
func reporter(out io.Writer) func(path string, err error) error {
	return func(path string, err error) error {
		if err != nil {
			return err
		}
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(out, "%6.1f MB  dist/%s\n", float64(info.Size())/1e6, filepath.Base(path))
		return err
	}
}
