// Command facts derives the simulator's facts from recordings of Azure.
package main

import (
	"fmt"
	"os"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/facts"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: facts FOLDER-OF-RECORDINGS OUTPUT-FILE")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "cannot derive the facts:", err)
		os.Exit(1)
	}
}

func run(dir, output string) error {
	recordings, err := facts.Load(dir)
	if err != nil {
		return err
	}
	data, err := facts.Derive(recordings).Encode()
	if err != nil {
		return err
	}
	return os.WriteFile(output, data, 0o600)
}
