package generator

import (
	"fmt"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// contractFile holds what manifests rely on and no CRD shows. `make check-api`
// compares its text with the last release's, so rewording a fact is a break too.
const contractFile = "package/contract/kinds.yaml"

const contractHeader = "# " + notice + `
# What each kind's external name holds, and what its references read. The namespaced kinds have
# the same facts, with targets in their own scope. make check-api fails if one changes or goes.
`

// facts are what is promised of one kind, by topic.
type facts map[string]string

func (r *run) writeContract() error {
	contract := map[string]facts{}
	for _, k := range r.kinds {
		promised := externalNameFacts(k.Declared.Identity)
		for f := range k.Fields.All() {
			if ref := f.Ref; ref != nil {
				path := strings.TrimPrefix(k.ManifestPath(f.Path), kind.ForProvider+".")
				target := "any kind"
				if !ref.Open() {
					target = ref.Kind + "." + kind.GroupOf(ref.Member, ref.Group, false)
				}
				promised["reference "+path] = ref.Reads + " of " + target
			}
		}
		contract[k.GVK(false).GroupKind().String()] = promised
	}
	text, err := yaml.Marshal(contract)
	if err != nil {
		return fmt.Errorf("%s: %w", contractFile, err)
	}
	r.files[contractFile] = append([]byte(contractHeader), text...)
	return nil
}

// idPlaceholder matches the parts of an ID template that vary. Which argument
// fills one is no part of the ID's form.
var idPlaceholder = regexp.MustCompile(`\{[^}]*\}`)

func externalNameFacts(identity declare.Identity) facts {
	const topic = "external name"
	promised := facts{}
	switch {
	case identity.Short != nil:
		promised[topic] = strings.Join(identity.Short, "/")
	case identity.Naming == declare.ByID:
		promised[topic] = "the whole ID"
		for _, template := range identity.Templates {
			promised["ID "+idPlaceholder.ReplaceAllString(template, "*")] = "accepted"
		}
	case identity.Argument == "":
		promised[topic] = "not used"
	default:
		promised[topic] = identity.Argument
	}
	if identity.Former != nil {
		promised[topic+" of the earlier form"] = "accepted"
	}
	return promised
}
