package dist

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// An upload is the images of one name, for all platforms.
type upload struct {
	release xpkg.Release
	name    string
	images  []v1.Image
}

// Push publishes the members' packages, their takeover packages and the commands'
// images. It prints each reference with its digest, and lists those in a file for Sign.
// It checks every file before it pushes any, and pushes no service before the family package.
func (d Dist) Push(ctx context.Context, out io.Writer, members []family.Member, commands []string, platforms []v1.Platform) error {
	root := slices.IndexFunc(members, func(m family.Member) bool { return m.Name == family.Root })
	if root >= 0 {
		members = slices.Concat(members[root:root+1], members[:root], members[root+1:])
	}
	uploads, err := d.readUploads(members, commands, platforms)
	if err != nil {
		return err
	}
	if root < 0 && len(members) > 0 {
		if err := d.checkFamilyIsPublished(ctx); err != nil {
			return err
		}
	}
	var list bytes.Buffer
	for _, u := range uploads {
		tag, err := u.release.Tag(u.name)
		if err != nil {
			return err
		}
		digest, err := xpkg.Push(ctx, tag, u.images...)
		if err != nil {
			return err
		}
		fmt.Fprintf(io.MultiWriter(&list, out), "%s@%s\n", tag, digest)
	}
	return write(d.sharedPath(digestsFile), list.Bytes())
}

func (d Dist) readUploads(members []family.Member, commands []string, platforms []v1.Platform) ([]upload, error) {
	var uploads []upload
	for _, member := range members {
		ordinary, takeover := upload{release: d.Release, name: member.Package}, upload{release: d.ForTakeover(), name: member.Package}
		for _, platform := range Platforms(member, platforms) {
			image, takeoverImage, err := d.readPackage(member, platform)
			if err != nil {
				return nil, err
			}
			ordinary.images, takeover.images = append(ordinary.images, image), append(takeover.images, takeoverImage)
		}
		if ordinary.images != nil {
			uploads = append(uploads, ordinary, takeover)
		}
	}
	for _, command := range commands {
		u := upload{release: d.Release, name: command}
		for _, platform := range platforms {
			if !HasImages(platform) {
				continue
			}
			image, err := d.readImage(command, platform)
			if err != nil {
				return nil, err
			}
			u.images = append(u.images, image)
		}
		if u.images != nil {
			uploads = append(uploads, u)
		}
	}
	if uploads == nil {
		return nil, errors.New("nothing to push: name a member or a command, and a linux platform")
	}
	return uploads, nil
}

// readImage reads a command's image by its tag, because the registry is linked into the command.
func (d Dist) readImage(command string, platform v1.Platform) (v1.Image, error) {
	tag, err := d.Tag(command)
	if err != nil {
		return nil, err
	}
	path := d.path(command, platform, imageExtension)
	image, err := tarball.ImageFromPath(path, &tag)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s, which `make package REGISTRY=%s` writes: %w", path, d.Registry, err)
	}
	return image, nil
}

func (d Dist) readPackage(member family.Member, platform v1.Platform) (ordinary, takeover v1.Image, err error) {
	path := d.path(member.Package, platform, packageExtension)
	if ordinary, err = tarball.ImageFromPath(path, nil); err != nil {
		return nil, nil, fmt.Errorf("cannot read %s, which `make package` writes: %w", path, err)
	}
	if takeover, err = d.TakeoverImage(d.Repository, member, ordinary); err != nil {
		return nil, nil, fmt.Errorf("cannot push %s: %w", path, err)
	}
	return ordinary, takeover, nil
}

func (d Dist) checkFamilyIsPublished(ctx context.Context) error {
	tag, err := d.Tag(family.Package(family.Root))
	if err != nil {
		return err
	}
	_, found, err := xpkg.Published(ctx, tag)
	if err != nil {
		return fmt.Errorf("every service depends on the family package, which is missing or can't be read: %w", err)
	}
	if !found {
		return fmt.Errorf("every service depends on %s: publish that first", tag)
	}
	return nil
}
