// Package estate serves resources as real Azure has returned them. The recordings
// belong to another project, and are read where they lie.
package estate

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// maskedSubscription stands in the recordings for theirs.
const maskedSubscription = "00000000-0000-0000-0000-000000000000"

// A Resource is one that Azure has made.
type Resource struct {
	ID string
	// Written is the body that Azure was sent, and Read the one that it then returned.
	Written arm.Object
	Read    json.RawMessage
	// Actions are the replies to a POST, by the last segment of its path.
	Actions map[string]json.RawMessage
	// Recording is the name of the one that has the resource.
	Recording string `json:"-"`
}

// Type is the resource's type in lower case, as in "microsoft.network/virtualnetworks/subnets".
func (r *Resource) Type() string { return strings.ToLower(arm.ParseID(r.ID).Type) }

// Mentions reports whether the resource's ID or body has the name of another.
func (r *Resource) Mentions(other *Resource) bool {
	id := arm.ParseID(other.ID)
	return arm.ParseID(r.ID).Within(id) || strings.Contains(strings.ToLower(string(r.Read)), strings.ToLower(id.Name))
}

// A Recording is the resources of one run against Azure.
type Recording struct {
	// Name is the file's, without its extension, and Digest tells its content from any other.
	Name, Digest string `json:"-"`
	Resources    []*Resource
}

// Load reads the recordings of a folder, in the order of their names.
func Load(dir string) ([]Recording, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("%s has no recordings", dir)
	}
	all := make([]Recording, len(files))
	for i, file := range files {
		data, err := os.ReadFile(filepath.Clean(file))
		if err == nil {
			err = json.Unmarshal(data, &all[i])
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", file, err)
		}
		all[i].Name, all[i].Digest = strings.TrimSuffix(filepath.Base(file), ".json"), fmt.Sprintf("%.4x", sha256.Sum256(data))
		for _, r := range all[i].Resources {
			r.Recording = all[i].Name
		}
	}
	return all, nil
}

// An Estate is resources that can exist side by side in one subscription.
type Estate struct {
	Subscription string
	Resources    []*Resource

	taken map[string]bool
}

// Estates puts the recordings into as few estates as their IDs and names allow.
func Estates(recordings []Recording) []*Estate {
	var all []*Estate
	for _, recording := range recordings {
		var subscription string
		var claims []string
		for _, r := range recording.Resources {
			id := arm.ParseID(r.ID)
			if claims = append(claims, claimOf(id)); subscription == "" {
				subscription = strings.ToLower(id.Subscription)
			}
		}
		subscription = cmp.Or(subscription, maskedSubscription)
		i := slices.IndexFunc(all, func(e *Estate) bool {
			return e.Subscription == subscription && !slices.ContainsFunc(claims, func(claim string) bool { return e.taken[claim] })
		})
		if i < 0 {
			i, all = len(all), append(all, &Estate{Subscription: subscription, taken: map[string]bool{}})
		}
		all[i].Resources = append(all[i].Resources, recording.Resources...)
		for _, claim := range claims {
			all[i].taken[claim] = true
		}
	}
	return all
}

// claimOf returns what no other resource may have: an ID, or the name that a data plane's host is found by.
func claimOf(id arm.ID) string {
	if slices.ContainsFunc([]string{"Microsoft.Storage/storageAccounts", "Microsoft.KeyVault/vaults"}, id.Is) {
		return strings.ToLower(id.Type + "/" + id.Name)
	}
	return id.Key()
}
