package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/generator"
)

func explainCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use: "explain --out=DIR", Short: "Write the CRDs and JSON schemas with each field's meaning, and their notices",
		Args: cobra.NoArgs, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if out == "" {
				return errors.New("--out must name a folder")
			}
			e, err := explain(cmd.Context(), os.DirFS("."))
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Fields with a meaning: %v. Blocks with one of their own: %v.\n", e.Tally.Values, e.Tally.Blocks)
			return e.Write(out)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the folder for crds/, schemas/ and notices/. They hold azurerm's prose: don't commit them")
	return cmd
}

func explain(ctx context.Context, repository fs.FS) (*generator.Explanation, error) {
	azurerm, err := pinned(ctx)
	if err != nil {
		return nil, err
	}
	in, err := input(ctx)
	if err != nil {
		return nil, err
	}
	return generator.Explain(in, azurerm, repository)
}
