package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/family"
)

func TestPolicies(t *testing.T) {
	c := newCheckout(t)
	const command, file = "package --registry=registry.example.com/team --version=v1.2.3 --schemas", "dist/admission_v1.2.3.tar.gz"
	wantText(t, c.mustRelease(command), file)
	want := []string{"admission/", "admission/storage.yaml", "notices/", "notices/NOTICE", "LICENSE"}
	if got := strings.Fields(c.run("tar", "-tzf", file)); !slices.Equal(got, want) {
		t.Errorf("want %q, got %q", want, got)
	}
	wantText(t, c.run("tar", "-tzf", "dist/kustomize_v1.2.3.tar.gz"), "kustomize/kustomization.yaml", "LICENSE")

	must(t, os.Remove(c.path(family.PolicyFile("storage"))))
	_, err := c.release(command)
	wantText(t, err, family.PolicyDir, "which `make generate` writes")
}
