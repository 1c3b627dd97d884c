// Package entrakinds gives xpazure's unit tests the kinds of Entra. They need no azurerm, and a test must ask for no other.
package entrakinds

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-logr/logr"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/driver/azuread"
	"github.com/providerazure/provider-azure/internal/driver/plugin"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// WithPlugin returns kinds that run the real plugin. It skips the test on a platform that has none.
func WithPlugin(t *testing.T) kinds.Set {
	t.Helper()
	if !azuread.Pinned() {
		t.Skip("azuread's plugin is not pinned for this platform")
	}
	d := azuread.New(catalog.Members[family.Entra]().Schemas, logr.Discard())
	t.Cleanup(d.Close)
	if d.Unavailable != nil {
		t.Fatal(d.Unavailable)
	}
	return kinds.NewSet(nil, kinds.Plugin{Driver: d})
}

// WithoutPlugin returns kinds whose plugin is missing.
func WithoutPlugin(t *testing.T) kinds.Set {
	t.Helper()
	t.Setenv(plugin.DirVariable, t.TempDir())
	d := azuread.New(catalog.Members[family.Entra]().Schemas, logr.Discard())
	return kinds.NewSet(nil, kinds.Plugin{Driver: d.Lenient(), Unavailable: d.Unavailable})
}

// WithBrokenPlugin returns kinds whose plugin is there, and can't be started.
func WithBrokenPlugin(t *testing.T) kinds.Set {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, family.EntraPlugin.File()), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(plugin.DirVariable, dir)
	return WithPlugin(t)
}

// Object writes a namespaced object on four lines. The service is empty for a configuration.
func Object(service, kind, name, spec string) string {
	group := strings.TrimPrefix(service+"."+family.Group(family.Entra, true), ".")
	return fmt.Sprintf("apiVersion: %s/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", group, kind, name, spec)
}

// Parse reads documents as the file a.yaml.
func Parse(t *testing.T, documents ...string) []manifest.Object {
	t.Helper()
	objects, err := manifest.Parse("a.yaml", strings.NewReader(strings.Join(documents, "---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}
