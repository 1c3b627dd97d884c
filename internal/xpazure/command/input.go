package command

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

var errNoFiles = errors.New("name the manifests with -f PATH")

// An input is the flags that name manifests. A shell's pattern puts further paths
// after -f, so a command's arguments count too.
type input struct {
	files []string
}

func inputFlags(cmd *cobra.Command) *input {
	in := &input{}
	cmd.Flags().StringArrayVarP(&in.files, "filename", "f", nil, "A manifest, a folder of them, or - for standard input. Repeat it for several.")
	cobra.CheckErr(cmd.MarkFlagFilename("filename", "yaml", "yml", "json"))
	return in
}

func (in *input) given(args []string) bool { return len(in.files)+len(args) > 0 }

// read returns objects and faults as manifest.Read does.
func (in *input) read(cmd *cobra.Command, args []string) ([]manifest.Object, error) {
	return manifest.Read(cmd.InOrStdin(), slices.Concat(in.files, args)...)
}
