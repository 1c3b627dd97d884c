package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/release/internal/dist"
	"github.com/providerazure/provider-azure/release/internal/github"
	"github.com/providerazure/provider-azure/release/internal/gomodule"
)

func pushCommand(repository *string) *cobra.Command {
	return selectionCommand("push", "Push the packages and images in dist/ as multi-platform indexes", repository,
		func(cmd *cobra.Command, s selection) error {
			return s.dist.Push(cmd.Context(), cmd.OutOrStdout(), s.members, s.commands, s.platforms)
		})
}

func signCommand(repository *string) *cobra.Command {
	var cosign string
	var flags []string
	cmd := versionCommand("sign", "Sign what was pushed, and the checksums", repository,
		func(cmd *cobra.Command, d dist.Dist) error {
			// A push adds its digests to the files.
			if err := writeChecksums(cmd, d); err != nil {
				return err
			}
			return d.Sign(cmd.Context(), cmd.OutOrStdout(), cosign, flags)
		})
	cmd.Flags().StringVar(&cosign, "cosign", "cosign", "The cosign program.")
	cmd.Flags().StringArrayVar(&flags, "cosign-flag", nil, "A flag for cosign, such as --key=FILE. Repeat it for several.")
	return cmd
}

func checkTagCommand(repository *string) *cobra.Command {
	return versionCommand("check-tag", "Fail if the Go module in apis/ can't be tagged with a version", repository,
		func(cmd *cobra.Command, d dist.Dist) error {
			_, err := gomodule.Plan(cmd.Context(), d.Repository, d.Version)
			return err
		})
}

func tagCommand(repository *string) *cobra.Command {
	return versionCommand("tag", "Push the tag of the Go module in apis/, on the commit of a version's tag", repository,
		func(cmd *cobra.Command, d dist.Dist) error {
			tag, err := gomodule.Plan(cmd.Context(), d.Repository, d.Version)
			if err != nil {
				return err
			}
			if err := tag.Push(cmd.Context()); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s is on %s\n", tag.Name, tag.Commit)
			return nil
		})
}

func announceCommand(repository *string) *cobra.Command {
	return versionCommand("announce", "Write a version's release on GitHub, with its archives and signed checksums", repository,
		func(cmd *cobra.Command, d dist.Dist) error {
			assets, err := d.Assets()
			if err != nil {
				return err
			}
			return github.Announce(cmd.Context(), d.Repository, d.Version, assets)
		})
}
