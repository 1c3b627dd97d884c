package generator

import (
	"errors"
	"fmt"

	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/deepcopy"
	"sigs.k8s.io/controller-tools/pkg/genall"

	"github.com/providerazure/provider-azure/internal/model/family"
)

const deepCopyFile = "zz_generated.deepcopy.go"

// RunControllerTools writes what follows from the written Go types in the current
// directory's apis/: their deep copies, and the ProviderConfig CRDs.
func RunControllerTools() error {
	const apis = module + "/apis/"
	configurations := []string{apis + "cluster/v1beta1", apis + "namespaced/v1beta1", apis + "cluster/azuread/v1beta1", apis + "namespaced/azuread/v1beta1"}
	if err := runTool(deepcopy.Generator{}, append(configurations, apis+"providerconfig", apis+"reference")...); err != nil {
		return fmt.Errorf("cannot write the deep copies: %w", err)
	}
	if err := runTool(crd.Generator{}, configurations...); err != nil {
		return fmt.Errorf("cannot write the ProviderConfig CRDs: %w", err)
	}
	return nil
}

func runTool(g genall.Generator, packages ...string) error {
	tool, err := genall.Generators{&g}.ForRoots(packages...)
	if err != nil {
		return fmt.Errorf("cannot load the packages: %w", err)
	}
	tool.OutputRules = genall.OutputRules{Default: genall.OutputArtifacts{Config: family.CRDDir}}
	if failed := tool.Run(); failed {
		return errors.New("controller-tools reported the errors above")
	}
	return nil
}
