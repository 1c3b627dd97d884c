package simulator_test

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/simulator"
)

func TestGenericLife(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.group + "/providers/Example.Things/widgets/One"
	c.want(404, "ParentResourceNotFound", "PUT", id+"/parts/a", `{}`)
	c.want(201, "", "PUT", id, `{"location":"North Europe","tags":{"a":"1"},"properties":{"size":1,"shape":"round"}}`)
	c.want(201, "", "PUT", id+"/parts/a", `{}`)
	c.want(200, "", "PATCH", id, `{"tags":{"b":"2"},"properties":{"size":2}}`)
	c.want(409, "InvalidResourceLocation", "PUT", id, `{"location":"westus2"}`)
	c.want(400, "InvalidRequestContent", "PUT", id, `{"location"`)

	got := c.get(strings.ToUpper(id))
	equal(t, "the ID keeps its first spelling", got.Text("id"), id)
	equal(t, "location", got.Text("location"), "northeurope")
	equal(t, "a patch keeps other properties", got.Text("properties.shape"), "round")
	equal(t, "a patch replaces all tags", len(got.Object("tags")), 1)

	deletion := c.want(202, "", "DELETE", c.group, "")
	c.want(409, "ResourceGroupBeingDeleted", "PUT", id, `{}`)
	c.want(202, "", "GET", deletion.header.Get("Location"), "")
	c.want(200, "", "GET", deletion.header.Get("Location"), "")
	c.want(404, "ResourceGroupNotFound", "GET", id, "")
	equal(t, "resources left", len(c.IDs()), 0)
}
