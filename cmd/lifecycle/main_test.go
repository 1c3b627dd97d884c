package main

import (
	"io"
	"strings"
	"testing"
)

func TestFlagsThatMakeNoSenseAreRefused(t *testing.T) {
	for line, refusal := range map[string]string{
		"--mangle --kubeconfig=missing a.yaml":         "can't go with --kubeconfig",
		"--kubeconfig= a.yaml":                         "--kubeconfig must name a file",
		"--timeout=-1s a.yaml":                         "must not be negative",
		"azure --credentials=missing --limit=0 a.yaml": "--limit must be above zero",
		"azure a.yaml":                                 "--credentials must name a file",
		"clean-up --credentials=missing":               "the run's name",
	} {
		cmd := command()
		cmd.SetArgs(strings.Fields(line))
		cmd.SetErr(io.Discard)
		if err := cmd.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v, want the refusal %q", line, err, refusal)
		}
	}
}
