// Package git reads a checkout's history.
package git

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// A Repository is the path of a checkout.
type Repository string

// Commit returns the ID of the commit that a user's ref names.
func (r Repository) Commit(ctx context.Context, ref string) (string, error) {
	id, err := r.run(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("cannot find the commit %q: %w", ref, err)
	}
	return strings.TrimSpace(string(id)), nil
}

// MergeBase returns where HEAD left a ref, or the main branch if ref is empty.
// With no main branch that is HEAD itself.
func (r Repository) MergeBase(ctx context.Context, ref string) (string, error) {
	candidates := []string{ref}
	if ref == "" {
		candidates = []string{"origin/main", "main", "HEAD"}
	}
	var commit string
	var err error
	for _, candidate := range candidates {
		if commit, err = r.Commit(ctx, candidate); err == nil {
			base, err := r.run(ctx, "merge-base", commit, "HEAD")
			return strings.TrimSpace(string(base)), err
		}
	}
	return "", err
}

// Tags returns the tags in HEAD's history.
func (r Repository) Tags(ctx context.Context) ([]string, error) {
	tags, err := r.run(ctx, "tag", "--merged", "HEAD")
	return strings.Fields(string(tags)), err
}

// Changed returns the paths in which the work tree differs from a commit: new
// ones, removed ones, and both names of a moved file.
func (r Repository) Changed(ctx context.Context, commit string) ([]string, error) {
	tracked, err := r.run(ctx, "diff", "--name-only", "--no-renames", "-z", commit, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := r.run(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	return strings.FieldsFunc(string(tracked)+string(untracked), func(c rune) bool { return c == 0 }), err
}

// Files returns the content of each file below a folder in a commit, by path.
func (r Repository) Files(ctx context.Context, commit, dir string) (map[string][]byte, error) {
	files := map[string][]byte{}
	if listing, err := r.run(ctx, "ls-tree", commit, "--", dir); err != nil || len(listing) == 0 {
		return files, err
	}
	archive, err := r.run(ctx, "archive", commit, "--", dir)
	if err != nil {
		return nil, err
	}
	for entries := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			files[header.Name], err = io.ReadAll(entries)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r Repository) run(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stderr = string(r), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}
