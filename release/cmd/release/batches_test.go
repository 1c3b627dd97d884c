package main

import "testing"

func TestBatches(t *testing.T) {
	c := newCheckout(t)
	for flags, want := range map[string]string{
		"":                                `[]`,
		"--member=storage,config,storage": `["config storage"]`,
		"--member=config,network,storage --size=1 --limit=2": `["config","network storage"]`,
	} {
		if got := c.mustRelease("batches %s", flags); got != want {
			t.Errorf("%s: want %s, got %s", flags, want, got)
		}
	}
	for flags, want := range map[string]string{"--member=storge": "unknown member", "--size=0": "at least 1", "--limit=-1": "at least 1"} {
		_, err := c.release("batches %s", flags)
		wantText(t, err, want)
	}
}
