package xpkg

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"golang.org/x/crypto/x509roots/fallback/bundle"

	"github.com/providerazure/provider-azure/release/internal/archive"
)

const (
	// Entrypoint is where an image holds its binary.
	Entrypoint = binaries + "/provider"

	binaries     = "/usr/local/bin"
	streamFile   = "package.yaml"
	certificates = "etc/ssl/certs/ca-certificates.crt"
	user         = "2000:2000"

	// This annotation lets Crossplane fetch the stream without the binary. A
	// package file can't hold annotations, so a label there stands in for it.
	layerKey   = "io.crossplane.xpkg"
	streamRole = "base"
)

// A Runtime is the part of a package that runs.
type Runtime struct {
	layer v1.Layer
	env   []string
}

// NewRuntime compresses a provider, once for any number of Images.
func NewRuntime(provider Program) (Runtime, error) {
	files, err := rootLayer(Entrypoint, provider)
	return Runtime{layer: files, env: provider.env()}, err
}

// rootLayer returns a program with its binary at a path, CA certificates and /tmp.
func rootLayer(path string, program Program) (v1.Layer, error) {
	return layer(slices.Concat([]archive.Entry{
		archive.Dir("etc", 0o755), archive.Dir("etc/ssl", 0o755), archive.Dir("etc/ssl/certs", 0o755),
		archive.File(certificates, 0o644, rootCertificates()),
		archive.Dir("tmp", 0o1777),
		archive.Dir("usr", 0o755), archive.Dir("usr/local", 0o755), archive.Dir(binaries[1:], 0o755),
	}, program.Executables(path[1:]), program.Legal, program.Loader.entries())...)
}

// Image returns a package for one platform.
func Image(platform v1.Platform, runtime Runtime, stream []byte) (v1.Image, error) {
	streamLayer, err := layer(archive.File(streamFile, 0o644, stream))
	if err != nil {
		return nil, err
	}
	digest, err := streamLayer.Digest()
	if err != nil {
		return nil, err
	}
	return assemble(platform, v1.Config{
		Entrypoint: []string{Entrypoint},
		Env:        runtime.env,
		Labels:     map[string]string{layerKey + ":" + digest.String(): streamRole},
	}, runtime.layer, streamLayer)
}

// assemble returns an image that doesn't run as root.
func assemble(platform v1.Platform, config v1.Config, layers ...v1.Layer) (v1.Image, error) {
	config.User = user
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           platform.OS,
		Architecture: platform.Architecture,
		RootFS:       v1.RootFS{Type: "layers"},
		Config:       config,
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layers...)
}

// Stream returns the package.yaml of an Image.
func Stream(image v1.Image) ([]byte, error) {
	files := mutate.Extract(image)
	defer files.Close()
	for entries := tar.NewReader(files); ; {
		header, err := entries.Next()
		if err != nil {
			return nil, fmt.Errorf("cannot find %s: %w", streamFile, err)
		}
		if header.Name == streamFile {
			return io.ReadAll(entries)
		}
	}
}

// annotate turns an image's layer labels into annotations, for a registry.
func annotate(image v1.Image) (v1.Image, error) {
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	layers, err := image.Layers()
	if err != nil {
		return nil, err
	}
	addenda := make([]mutate.Addendum, len(layers))
	for i, l := range layers {
		digest, err := l.Digest()
		if err != nil {
			return nil, err
		}
		addenda[i].Layer = l
		if role, ok := config.Config.Labels[layerKey+":"+digest.String()]; ok {
			addenda[i].Annotations = map[string]string{layerKey: role}
		}
	}
	annotated, err := mutate.Append(empty.Image, addenda...)
	if err != nil {
		return nil, err
	}
	return mutate.ConfigFile(annotated, config)
}

func layer(entries ...archive.Entry) (v1.Layer, error) {
	compressed, err := archive.TarGz(entries...)
	if err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(compressed)), nil })
}

// rootCertificates returns Mozilla's roots as pinned in go.mod, whatever the
// building machine trusts. PEM can't express a root that is trusted only in
// part, so those are left out.
func rootCertificates() []byte {
	var all []byte
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			all = append(all, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return all
}
