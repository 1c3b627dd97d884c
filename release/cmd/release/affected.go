package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/affected"
	"github.com/providerazure/provider-azure/release/internal/git"
)

func affectedCommand(repository *string) *cobra.Command {
	var base string
	var always []string
	var sample uint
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
			all, err := family.Load(*repository)
			if err != nil {
				return err
			}
			head, err := history.Commit(ctx, "HEAD")
			if err != nil {
				return err
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(affected.WithSample(all, append(members, always...), int(sample), head))
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "The git ref that this branch will be merged into. The default is the main branch.")
	cmd.Flags().StringSliceVar(&always, "with", nil, "A member to print whether it is affected or not.")
	cmd.Flags().UintVar(&sample, "sample", 0, "How many other members to print too. The commit's ID seeds the choice.")
	return cmd
}
