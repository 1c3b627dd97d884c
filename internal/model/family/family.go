// Package family names the members of the provider family and reads their
// generated list, which drives every build matrix.
package family

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/providerazure/provider-azure/apis/providerconfig"
)

const (
	// Root is the member that holds the ProviderConfig kinds and the kinds
	// of no service. Every other member depends on it.
	Root = "config"
	// Entra is the member that runs azuread's plugin. It has API groups and
	// ProviderConfig kinds of its own.
	Entra = "azuread"
	// ListFile is the generated member list, relative to the repository.
	ListFile = "package/members.json"
	// CRDDir holds every member's CRDs, relative to the repository.
	CRDDir = "package/crds"

	// Domain ends the API groups of the cluster scope, and starts our annotations.
	Domain = providerconfig.ClusterGroup
	// EntraDomain ends those of Entra.
	EntraDomain = providerconfig.EntraClusterGroup
)

// A Member is one installable package.
type Member struct {
	// Name is the service, or Root.
	Name string `json:"name"`
	// Package names the Crossplane package and its binary.
	Package string `json:"package"`
	// Main is the Go package of the binary, relative to the repository.
	Main string `json:"main"`
	// Kinds are the managed kinds, each served in both scopes.
	Kinds []string `json:"kinds"`
	// CRDs are file names in CRDDir.
	CRDs []string `json:"crds"`
}

// Load reads the member list of the repository at dir. Root comes first.
func Load(dir string) ([]Member, error) {
	data, err := os.ReadFile(filepath.Join(dir, ListFile))
	if err != nil {
		return nil, fmt.Errorf("cannot read the member list: %w", err)
	}
	var members []Member
	if err := json.Unmarshal(data, &members); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", ListFile, err)
	}
	return members, nil
}

// Package returns the name of a member's package and binary.
func Package(member string) string {
	switch member {
	case Root:
		return "provider-family-azure"
	case Entra:
		return "provider-azuread"
	}
	return "provider-azure-" + member
}
