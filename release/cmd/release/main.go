// Command release packages and publishes the family, and checks a change
// against it. The Makefile is its usual caller.
package main

import (
	"os"

	"github.com/spf13/cobra"
)

func main() {
	if err := command().Execute(); err != nil {
		os.Exit(1)
	}
}

func command() *cobra.Command {
	root := &cobra.Command{Use: "release", Short: "Package, publish and check the provider family", SilenceUsage: true}
	repository := root.PersistentFlags().String("repository", ".", "The checkout to work on.")
	root.AddCommand(
		packageCommand(repository),
		checksumsCommand(repository),
		pushCommand(repository),
		signCommand(repository),
		checkTagCommand(repository),
		tagCommand(repository),
		announceCommand(repository),
		batchesCommand(repository),
		affectedCommand(repository),
		checkAPICommand(repository),
	)
	return root
}
