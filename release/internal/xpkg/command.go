package xpkg

import v1 "github.com/google/go-containerregistry/pkg/v1"

// CommandImage returns the image of a command line, for one platform.
func CommandImage(platform v1.Platform, command string, program Program) (v1.Image, error) {
	path := binaries + "/" + command
	files, err := rootLayer(path, program)
	if err != nil {
		return nil, err
	}
	return assemble(platform, v1.Config{
		Entrypoint: []string{path},
		// Pipelines often choose another user, and anyone can write to /tmp.
		Env: append([]string{"PATH=" + binaries, "HOME=/tmp"}, program.env()...),
	}, files)
}
