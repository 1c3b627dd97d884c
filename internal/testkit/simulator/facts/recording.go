package facts

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A Recording is the resources that one test made on Azure.
type Recording struct{ Resources []Resource }

// A Resource is a body that was written, and the one that Azure then returned.
type Resource struct {
	ID, APIVersion string
	Written, Read  arm.Object
}

// Load reads the recordings in a folder, in the order of their files' names.
func Load(dir string) ([]Recording, error) {
	files, _ := filepath.Glob(filepath.Join(dir, "*.json")) // A malformed pattern matches nothing.
	if len(files) == 0 {
		return nil, fmt.Errorf("found no recordings in %s", dir)
	}
	recordings := make([]Recording, len(files))
	for i, file := range files {
		data, err := os.ReadFile(filepath.Clean(file))
		if err == nil {
			err = json.Unmarshal(data, &recordings[i])
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the recording %s: %w", file, err)
		}
	}
	return recordings, nil
}

// A sample is a recorded resource, with what its recording says around it.
type sample struct {
	id                arm.ID
	version, location string
	read              arm.Object
	// places pairs the written objects with those that were read.
	places []place
	// names are those that the recording chose, in lower case.
	names []string
}

// chosen matches the keys whose written values are names.
var chosen = regexp.MustCompile(`(?i)(^name|[a-z]name|prefix|label|domain|location|login)$`)

func (r Recording) samples() []*sample {
	var samples []*sample
	var names []string
	locations := map[string]string{}
	for _, resource := range r.Resources {
		s := &sample{id: arm.ParseID(resource.ID), version: resource.APIVersion, read: withoutNulls(resource.Read)}
		written := withoutNulls(resource.Written)
		written.Default("properties", arm.Object{})
		written["id"], written["name"] = resource.ID, s.id.Name
		// The masking misses a subscription that Azure has put in capitals.
		if read := arm.ParseID(s.read.Text("id")); read.Subscription != "" && read.Subscription != s.id.Subscription {
			written["id"] = strings.Replace(resource.ID, s.id.Subscription, strings.ToLower(read.Subscription), 1)
		}
		s.places = places(written, s.read)
		locations[s.id.Key()] = canonicalRegion(written.Text("location"))
		samples, names = append(samples, s), append(names, s.chosenNames()...)
	}
	for _, s := range samples {
		s.names = names
		for id := s.id; s.location == "" && id.String() != ""; id = id.Parent() {
			s.location = locations[id.Key()]
		}
	}
	return samples
}

func (s *sample) chosenNames() (names []string) {
	for _, p := range s.places {
		for key := range p.object {
			name := p.object.Text(key)
			if chosen.MatchString(key) && len(name) >= shortestName && !singleton(name) && !strings.HasSuffix(p.path, "sku") {
				names = append(names, strings.ToLower(name))
			}
		}
	}
	return names
}

// withoutNulls returns a copy in which null is the same as absent, as it is to Azure's clients.
func withoutNulls(body arm.Object) arm.Object {
	var drop func(v any)
	drop = func(v any) {
		switch v := v.(type) {
		case []any:
			for _, item := range v {
				drop(item)
			}
		case map[string]any:
			for key, inner := range v {
				if drop(inner); inner == nil {
					delete(v, key)
				}
			}
		}
	}
	body = body.Clone()
	drop(map[string]any(body))
	return body
}
