package main

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/release/internal/batch"
)

func batchesCommand(repository *string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "batches",
		Short: "Print, as a JSON list, a value of MEMBERS for each job of a workflow",
		Args:  cobra.NoArgs,
	}
	wanted := cmd.Flags().StringSlice("member", nil, "A member of the family. Repeat it for several.")
	size := cmd.Flags().Int("size", 8, "The most members in a batch, while the limit allows.")
	// GitHub allows 256 jobs in a matrix, and a release has two platforms.
	limit := cmd.Flags().Int("limit", 128, "The most batches.")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *size < 1 || *limit < 1 {
			return errors.New("--size and --limit must be at least 1")
		}
		members, err := selectMembers(*repository, *wanted)
		if err != nil {
			return err
		}
		var names []string
		for _, member := range members {
			names = append(names, member.Name)
		}
		values := []string{}
		for _, names := range batch.Split(names, *size, *limit) {
			values = append(values, strings.Join(names, " "))
		}
		return json.NewEncoder(cmd.OutOrStdout()).Encode(values)
	}
	return cmd
}
