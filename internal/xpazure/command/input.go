package command

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/xpazure/kustomize"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

var errNoFiles = errors.New("name the manifests with -f PATH or -k DIR")

// An input is the flags that name manifests. A shell's pattern puts further paths
// after -f, so a command's arguments count too.
type input struct {
	files, kustomizations []string
}

func inputFlags(cmd *cobra.Command) *input {
	in := &input{}
	cmd.Flags().StringArrayVarP(&in.files, "filename", "f", nil, "A manifest, a folder of them, or - for standard input. Repeat it for several.")
	cobra.CheckErr(cmd.MarkFlagFilename("filename", "yaml", "yml", "json"))
	cmd.Flags().StringArrayVarP(&in.kustomizations, "kustomize", "k", nil, "A Kustomize folder to build. Repeat it for several.")
	cobra.CheckErr(cmd.MarkFlagDirname("kustomize"))
	return in
}

func (in *input) given(args []string) bool { return len(in.files)+len(in.kustomizations)+len(args) > 0 }

// read returns objects and faults as manifest.Read does.
func (in *input) read(cmd *cobra.Command, args []string) ([]manifest.Object, error) {
	var reader manifest.Reader
	objects, err := reader.Read(cmd.InOrStdin(), slices.Concat(in.files, args)...)
	built, buildErr := in.build(&reader)
	return append(objects, built...), errors.Join(slices.Concat(manifest.Faults(err), manifest.Faults(buildErr))...)
}

// build returns the objects of the Kustomize folders, and their faults.
func (in *input) build(reader *manifest.Reader) ([]manifest.Object, error) {
	var objects []manifest.Object
	var faults []error
	for _, dir := range in.kustomizations {
		if reader.Full() {
			break
		}
		built, err := kustomize.Build(reader, dir)
		objects, faults = append(objects, built...), append(faults, manifest.Faults(err)...)
	}
	return objects, errors.Join(faults...)
}
