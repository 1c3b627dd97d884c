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
	commands  []string
	platforms []v1.Platform
}

// selectionCommand returns a command with the flags that make a selection.
func selectionCommand(use, short string, repository *string, run func(*cobra.Command, selection) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	registry := cmd.Flags().String("registry", "", "The host and organisation that the packages are published to.")
	version := cmd.Flags().String("version", "", "The version, such as v1.2.3.")
	members := cmd.Flags().StringSlice("member", nil, "A member of the family. Repeat it for several.")
	commands := cmd.Flags().StringSlice("cli", nil, "A command line, such as xpazure.")
	platforms := cmd.Flags().StringSlice("platform", []string{"linux/amd64"}, "A platform. Repeat it for several.")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		release, err := xpkg.NewRelease(*registry, *version)
		if err != nil {
			return err
		}
		s := selection{dist: dist.Dist{Release: release, Repository: *repository}, commands: *commands}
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
		if err := s.reportGaps(cmd.OutOrStdout()); err != nil {
			return err
		}
		return run(cmd, s)
	}
	return cmd
}

// reportGaps names each member that is left out for a platform, and fails if nothing else was asked for.
func (s selection) reportGaps(out io.Writer) error {
	alone := len(s.members) == 1 && len(s.commands) == 0
	for _, member := range s.members {
		for _, platform := range s.platforms {
			reason := dist.Lacks(member, platform)
			if reason == nil {
				continue
			}
			if alone && len(dist.Platforms(member, s.platforms)) == 0 {
				return fmt.Errorf("there is no %s for %s: %w", member.Package, platform, reason)
			}
			fmt.Fprintf(out, "Leaving out %s for %s: %v.\n", member.Package, platform, reason)
		}
	}
	return nil
}

// versionCommand returns a command that works on all of one version.
func versionCommand(use, short string, repository *string, run func(*cobra.Command, dist.Dist) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	version := cmd.Flags().String("version", "", "The version, such as v1.2.3.")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := xpkg.CheckVersion(*version); err != nil {
			return err
		}
		return run(cmd, dist.Dist{Release: xpkg.Release{Version: *version}, Repository: *repository})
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
	var schemas bool
	cmd := selectionCommand("package", "Turn the binaries in bin/ into packages, images, archives and SBOMs in dist/", repository,
		func(cmd *cobra.Command, s selection) error {
			report := reporter(cmd.OutOrStdout())
			for _, platform := range s.platforms {
				if err := packagePlatform(s, platform, report); err != nil {
					return err
				}
			}
			if !schemas {
				return nil
			}
			if err := report(s.dist.WriteSchemas()); err != nil {
				return err
			}
			if err := report(s.dist.WriteComponents()); err != nil {
				return err
			}
			return report(s.dist.WritePolicies())
		})
	cmd.Flags().BoolVar(&schemas, "schemas", false, "Write the archives of all kinds' JSON schemas, Kustomize Components and admission policies too.")
	return cmd
}

func packagePlatform(s selection, platform v1.Platform, report func(string, error) error) error {
	for _, member := range s.members {
		if dist.Lacks(member, platform) != nil {
			continue
		}
		if err := report(s.dist.WritePackage(member, platform)); err != nil {
			return err
		}
	}
	for _, name := range s.commands {
		if err := report(s.dist.WriteArchive(name, platform)); err != nil {
			return err
		}
		if dist.HasImages(platform) {
			if err := report(s.dist.WriteImage(name, platform)); err != nil {
				return err
			}
		}
	}
	return nil
}

func checksumsCommand(repository *string) *cobra.Command {
	return versionCommand("checksums", "Gather the SBOMs of one version in dist/, and write the checksums of its files", repository, writeChecksums)
}

func writeChecksums(cmd *cobra.Command, d dist.Dist) error {
	report := reporter(cmd.OutOrStdout())
	if err := report(d.WriteSBOMs()); err != nil {
		return err
	}
	return report(d.WriteChecksums())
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
