// Package github writes a version's release page, through gh.
package github

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/providerazure/provider-azure/release/internal/program"
)

// Announce creates the release of a pushed tag with its files, or completes one
// that exists. A version such as v1.2.3-rc.1 is a prerelease, and never the latest.
func Announce(ctx context.Context, repository, version string, files []string) error {
	gh := func(verb string, args ...string) error {
		if _, err := program.Output(ctx, repository, "gh", slices.Concat([]string{"release", verb, version}, args)...); err != nil {
			return fmt.Errorf("cannot %s the release %s: %w", verb, version, err)
		}
		return nil
	}
	marks := []string{"--prerelease=false"}
	if semver.Prerelease(version) != "" {
		marks = []string{"--prerelease", "--latest=false"}
	}
	// If the lookup failed for another reason than a missing release, creating one fails too.
	if gh("view") != nil {
		return gh("create", slices.Concat([]string{"--verify-tag", "--generate-notes"}, marks, files)...)
	}
	if err := gh("upload", append([]string{"--clobber"}, files...)...); err != nil {
		return err
	}
	return gh("edit", append(marks, "--draft=false")...)
}
