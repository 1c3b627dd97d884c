package references

import (
	"maps"
	"testing"
)

// Records hold these digests. With other ones, every stored reference would count as edited.
func TestDigestsStay(t *testing.T) {
	common := map[string]any{"namespace": "n", "policy": map[string]any{"resolve": "Always"}, "apiVersion": "a/v1", "kind": "K", "fieldPath": "f"}
	ref, selector := map[string]any{"name": "x"}, map[string]any{"matchLabels": map[string]any{"a": "b"}, "matchControllerRef": true}
	want := func(digest string) {
		t.Helper()
		if l, err := linksOf(ref, selector); err != nil || l.digest() != digest {
			t.Errorf("got %s and %v, want %s", l.digest(), err, digest)
		}
	}
	want("_o4oZmTS")
	maps.Copy(ref, common)
	maps.Copy(selector, common)
	want("wHr9vJNP")
}
