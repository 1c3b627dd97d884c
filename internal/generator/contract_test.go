package generator

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

func TestTheContractIsGenerated(t *testing.T) {
	if generate(t, input())[contractFile] == nil {
		t.Error(contractFile + " is missing")
	}
}

func TestTheContractFollowsTheDeclarations(t *testing.T) {
	const farmID = "id of Farm.farming.azure.upbound.io"
	for reason, tc := range map[string]struct {
		options []Option
		want    facts
	}{
		"what is derived is promised": {nil, facts{"external name": "name", "reference farmId": farmID}},
		"a reference names what it reads": {
			[]Option{Ref("farm_id", well, Reads(ReadName))},
			facts{"external name": "name", "reference farmId": "external-name of Well.water.azure.upbound.io"},
		},
		"a target may be outside the family": {
			[]Option{OutsideRef("farm_id", "ranching", "Ranch")},
			facts{"external name": "name", "reference farmId": "id of Ranch.ranching.azure.upbound.io"},
		},
		"a withheld reference is no promise": {[]Option{NoRef("farm_id")}, facts{"external name": "name"}},
		"a whole ID has a form": {
			[]Option{FullID()},
			facts{"external name": "the whole ID", "ID */barns/*": "accepted", "reference farmId": farmID},
		},
	} {
		t.Run(reason, func(t *testing.T) {
			files, err := through(input(tc.options...), stage{"write the contract", (*run).writeContract})
			if err != nil {
				t.Fatal(err)
			}
			var contract map[string]facts
			if err := yaml.UnmarshalStrict(files[contractFile], &contract); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tc.want, contract["Barn.farming.azure.upbound.io"]); diff != "" {
				t.Error(diff)
			}
		})
	}
}
