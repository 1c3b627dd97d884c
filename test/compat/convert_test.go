package compat

import (
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-provider-azurerm/crossplane/members"

	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/testkit/converting"
)

// TestExamplesAreConverted fills in the test tool's templating first, as a name that has it does not pass check.
func TestExamplesAreConverted(t *testing.T) {
	t.Parallel()
	templating := regexp.MustCompile(`\$\{[^}]*\}`)
	moved, renamed := converting.New(bridge.Provider(members.Resources)).VerifyFiles(t, func(text string) string { return templating.ReplaceAllString(text, "example") }, referencePath(t, "examples"))
	if renamed == 0 || moved <= renamed {
		t.Errorf("the examples test too little")
	}
	t.Logf("%d objects converted; %d of the examples' objects had former fields to rename", moved, renamed)
}
