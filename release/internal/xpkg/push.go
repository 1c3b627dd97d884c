package xpkg

import (
	"context"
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
)

// Push publishes one name's images as a multi-platform index, with the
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
	if denied(status(err)) {
		published, found, err = publishedBehindDenial(ctx, tag, index, digest)
	}
	switch {
	case err != nil:
		return v1.Hash{}, err
	case found && published != digest:
		return v1.Hash{}, fmt.Errorf("%s is already published with other content or platforms (%s): choose a new version", tag, published)
	case found:
		return digest, nil
	}
	return digest, write(ctx, tag, index)
}

func write(ctx context.Context, to name.Reference, index v1.ImageIndex) error {
	if err := remote.WriteIndex(to, index, append(options(ctx), remote.WithTransport(uploadIfDenied{}))...); err != nil {
		return fmt.Errorf("cannot push %s: %w", to, err)
	}
	return nil
}

// uploadIfDenied is the transport of a write. A write sends HEAD requests only
// to skip what the registry already has, so a denied one counts as "not there".
// If rights are lacking, the upload that follows says so.
type uploadIfDenied struct{}

func (uploadIfDenied) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := remote.DefaultTransport.RoundTrip(request)
	if err == nil && request.Method == http.MethodHead && denied(response.StatusCode) {
		response.StatusCode = http.StatusNotFound
	}
	return response, err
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
