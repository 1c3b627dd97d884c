package derive

import (
	"context"
	"errors"
	"regexp"
	"runtime"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
)

var enumerated = regexp.MustCompile(`should be a Constant|as a Scope`)

// Import returns the error with which a resource's importer refuses an ID. The
// importer gets no client, so it can't go further than parsing.
func Import(r *schema.Resource, id string) (err error) {
	if r.Importer == nil || r.Importer.StateContext == nil {
		return errors.New("it has no importer to check an ID with")
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error: // It has parsed the ID, and reached for the client.
			err = nil
		default:
			panic(cause)
		}
	}()
	_, err = r.Importer.StateContext(context.Background(), r.Data(&terraform.InstanceState{ID: id}), nil)
	return err
}

// sampleID returns an ID that the importer accepts: that of the docs, else the
// one that its parser asks for.
func sampleID(r *schema.Resource, documented []string) (string, error) {
	if r.Importer == nil {
		return "", errors.New("it has no importer to check an ID with")
	}
	refusal := Import(r, "/no/such/id")
	if refusal == nil {
		return "", errors.New("its importer accepts any ID, so it can't check one")
	}
	if i := slices.IndexFunc(documented, func(id string) bool { return Import(r, id) == nil }); i >= 0 {
		return documented[i], nil
	}
	// A parser's example picks one value of an enumerated segment at will.
	if id, ok := expected(refusal.Error()); ok && !enumerated.MatchString(refusal.Error()) && Import(r, id.String()) == nil {
		return id.String(), nil
	}
	if len(documented) == 0 {
		return "", errors.New("its page has no import line")
	}
	return "", errors.New("its importer refuses the ID on its page")
}

// Import is Import for the resource of a name.
func (a *Azurerm) Import(resource, id string) error {
	return Import(a.resources[resource].Resource, id)
}
