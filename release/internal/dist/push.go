package dist

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// Push publishes the members' packages, and prints each reference. It checks
// every file before it pushes any, and pushes no service before the family package.
func (d Dist) Push(ctx context.Context, out io.Writer, members []family.Member, platforms []v1.Platform) error {
	images := map[string][]v1.Image{}
	for _, member := range members {
		for _, platform := range platforms {
			image, err := d.readPackage(member, platform)
			if err != nil {
				return err
			}
			images[member.Name] = append(images[member.Name], image)
		}
	}
	if i := slices.IndexFunc(members, func(m family.Member) bool { return m.Name == family.Root }); i >= 0 {
		members = slices.Concat(members[i:i+1], members[:i], members[i+1:])
	} else if err := d.checkFamilyIsPublished(ctx); err != nil {
		return err
	}
	for _, member := range members {
		tag, err := d.Tag(member.Package)
		if err != nil {
			return err
		}
		digest, err := xpkg.Push(ctx, tag, images[member.Name]...)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s@%s\n", tag, digest)
	}
	return nil
}

func (d Dist) readPackage(member family.Member, platform v1.Platform) (v1.Image, error) {
	path := d.path(member.Package, platform, ".xpkg")
	image, err := tarball.ImageFromPath(path, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s, which `make package` writes: %w", path, err)
	}
	stream, err := xpkg.Stream(image)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	metadata, err := d.Metadata(d.Repository, member)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(stream, metadata) {
		return nil, fmt.Errorf("%s was not made for %s: package it again with that REGISTRY", path, d.Registry)
	}
	return image, nil
}

func (d Dist) checkFamilyIsPublished(ctx context.Context) error {
	tag, err := d.Tag(family.Package(family.Root))
	if err != nil {
		return err
	}
	_, found, err := xpkg.Published(ctx, tag)
	if err == nil && !found {
		return fmt.Errorf("every service depends on %s: publish that first", tag)
	}
	return err
}
