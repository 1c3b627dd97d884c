package xpkg

import (
	"bytes"
	"fmt"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// TakeoverImage returns the takeover package of a member's Image. Only its metadata differs.
// A registry that has the ordinary package can take the binary from there, with no second upload.
func (r Release) TakeoverImage(repository string, member family.Member, image v1.Image) (v1.Image, error) {
	stream, err := Stream(image)
	if err != nil {
		return nil, err
	}
	ordinary, err := r.Metadata(repository, member)
	if err != nil {
		return nil, err
	}
	crds, found := bytes.CutPrefix(stream, ordinary)
	if !found {
		return nil, fmt.Errorf("it was not made for %s: package it again with that REGISTRY", r.Registry)
	}
	metadata, err := r.ForTakeover().Metadata(repository, member)
	if err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	layers, err := image.Layers()
	if err != nil {
		return nil, err
	}
	tag, err := r.Tag(member.Package)
	if err != nil {
		return nil, err
	}
	runtime := Runtime{layer: &remote.MountableLayer{Layer: layers[0], Reference: tag}, env: config.Config.Env}
	return Image(*config.Platform(), runtime, append(metadata, crds...))
}
