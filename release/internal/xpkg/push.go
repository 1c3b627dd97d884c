package xpkg

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// Push publishes one package's images as a multi-platform index, with the
// credentials of `docker login`. The tag is written last, so a failed push
// leaves nothing to install. A tag never moves: pushing the same content again
// does nothing, and other content is refused.
func Push(ctx context.Context, tag name.Tag, images ...v1.Image) (v1.Hash, error) {
	index, err := newIndex(images)
	if err != nil {
		return v1.Hash{}, fmt.Errorf("cannot assemble %s: %w", tag, err)
	}
	digest, err := index.Digest()
	if err != nil {
		return v1.Hash{}, err
	}
	published, found, err := Published(ctx, tag)
	switch {
	case err != nil:
		return v1.Hash{}, err
	case found && published != digest:
		return v1.Hash{}, fmt.Errorf("%s is already published with other content or platforms (%s): choose a new version", tag, published)
	case found:
		return digest, nil
	}
	if err := remote.WriteIndex(tag, index, options(ctx)...); err != nil {
		return v1.Hash{}, fmt.Errorf("cannot push %s: %w", tag, err)
	}
	return digest, nil
}

// Published returns the digest that a tag has in its registry, if it exists.
func Published(ctx context.Context, tag name.Tag) (digest v1.Hash, found bool, err error) {
	descriptor, err := remote.Get(tag, options(ctx)...)
	if refusal, ok := errors.AsType[*transport.Error](err); ok && refusal.StatusCode == http.StatusNotFound {
		return v1.Hash{}, false, nil
	}
	if err != nil {
		return v1.Hash{}, false, fmt.Errorf("cannot look up %s: %w", tag, err)
	}
	return descriptor.Digest, true, nil
}

func newIndex(images []v1.Image) (v1.ImageIndex, error) {
	var addenda []mutate.IndexAddendum
	for _, image := range images {
		annotated, err := annotate(image)
		if err != nil {
			return nil, err
		}
		config, err := annotated.ConfigFile()
		if err != nil {
			return nil, err
		}
		addenda = append(addenda, mutate.IndexAddendum{Add: annotated, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	slices.SortFunc(addenda, func(a, b mutate.IndexAddendum) int {
		return strings.Compare(a.Platform.String(), b.Platform.String())
	})
	return mutate.AppendManifests(empty.Index, addenda...), nil
}

func options(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}
