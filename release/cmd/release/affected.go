package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/release/internal/affected"
	"github.com/providerazure/provider-azure/release/internal/git"
)

func affectedCommand(repository *string) *cobra.Command {
	var base string
	cmd := &cobra.Command{
		Use:   "affected",
		Short: "Print, as a JSON list, the members that this branch's changes can affect",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, history := cmd.Context(), git.Repository(*repository)
			commit, err := history.MergeBase(ctx, base)
			if err != nil {
				return err
			}
			changed, err := history.Changed(ctx, commit)
			if err != nil {
				return err
			}
			members, err := affected.Members(ctx, *repository, changed)
			if err != nil {
				return err
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(members)
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "The git ref that this branch will be merged into. The default is the main branch.")
	return cmd
}
