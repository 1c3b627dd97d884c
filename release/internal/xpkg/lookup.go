package xpkg

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// Published returns the digest that a tag has in its registry, if it exists.
func Published(ctx context.Context, tag name.Tag) (digest v1.Hash, found bool, err error) {
	descriptor, err := remote.Get(tag, options(ctx)...)
	if status(err) == http.StatusNotFound {
		return v1.Hash{}, false, nil
	}
	if err != nil {
		return v1.Hash{}, false, fmt.Errorf("cannot look up %s: %w", tag, err)
	}
	return descriptor.Digest, true, nil
}

// publishedBehindDenial is Published for a registry that denied the lookup. Some
// answer so for what doesn't exist, but a denial may also hide a tag, so it proves
// nothing. Writing the index without a tag creates the repository and moves nothing.
// After that, the registry must say that the tag is missing, or list the tags without it.
func publishedBehindDenial(ctx context.Context, tag name.Tag, index v1.ImageIndex, digest v1.Hash) (v1.Hash, bool, error) {
	untagged := tag.Digest(digest.String())
	if err := write(ctx, untagged, index); err != nil {
		return v1.Hash{}, false, err
	}
	if _, err := remote.Get(untagged, options(ctx)...); err != nil {
		return v1.Hash{}, false, fmt.Errorf("cannot tell whether %s exists, which takes the right to pull: %w", tag, err)
	}
	published, found, denial := Published(ctx, tag)
	if !denied(status(denial)) {
		return published, found, denial
	}
	tags, err := remote.List(tag.Repository, options(ctx)...)
	if err != nil && status(err) != http.StatusNotFound { // A repository without tags may have no list.
		return v1.Hash{}, false, fmt.Errorf("cannot tell whether %s exists, which takes the right to list tags: %w", tag, err)
	}
	if slices.Contains(tags, tag.TagStr()) {
		return v1.Hash{}, false, denial
	}
	return v1.Hash{}, false, nil
}

// status returns the HTTP status of a registry's refusal, or 0 for any other error.
func status(err error) int {
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		return refusal.StatusCode
	}
	return 0
}

func denied(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}
