package apicheck

import (
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/yaml"
)

// ContractDir holds, relative to the repository, what users rely on and no CRD shows.
const ContractDir = "package/contract"

// A contract gives the facts about each kind or command, by topic.
type contract map[string]map[string]string

// CompareContracts returns one line for each fact of the released files that
// the current ones change or lack. Which file holds a fact is no matter.
func CompareContracts(released, current map[string][]byte) ([]string, error) {
	before, err := parseContract(released)
	if err != nil {
		return nil, err
	}
	after, err := parseContract(current)
	if err != nil {
		return nil, err
	}
	var breaks []string
	for _, subject := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[subject]; !kept {
			breaks = append(breaks, subject+": it is gone from "+ContractDir)
			continue
		}
		for _, topic := range slices.Sorted(maps.Keys(before[subject])) {
			old := before[subject][topic]
			if now, kept := after[subject][topic]; !kept {
				breaks = append(breaks, fmt.Sprintf("%s: %s was removed", subject, topic))
			} else if now != old {
				breaks = append(breaks, fmt.Sprintf("%s: %s changed from %q to %q", subject, topic, old, now))
			}
		}
	}
	return breaks, nil
}

func parseContract(files map[string][]byte) (contract, error) {
	all := contract{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		var part contract
		if err := yaml.UnmarshalStrict(files[path], &part); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		maps.Copy(all, part)
	}
	return all, nil
}
