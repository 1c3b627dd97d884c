package simulator_test

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestFilesInAShare(t *testing.T) {
	c := start(t, simulator.Options{})
	id := c.put(c.group+accountPath, account)
	c.put(id+"/fileServices/default/shares/docs", `{"properties":{}}`)
	directory := c.get(id).Text("properties.primaryEndpoints.file") + "docs/notes"
	file := directory + "/a.txt"
	c.want(404, "ParentNotFound", "PUT", file, "", "x-ms-content-length", "4")
	c.want(201, "", "PUT", directory+"?restype=directory", "")
	c.want(201, "", "PUT", file, "", "x-ms-content-length", "4")
	c.want(201, "", "PUT", file+"?comp=range", "bc", "x-ms-range", "bytes=1-2")
	c.want(416, "InvalidRange", "PUT", file+"?comp=range", "de", "x-ms-range", "bytes=3-4")
	c.want(200, "", "PUT", file+"?comp=properties", "", "x-ms-content-length", "3")
	equal(t, "the content", c.want(200, "", "GET", file, "").text, "\x00bc")
	c.want(409, "DirectoryNotEmpty", "DELETE", directory+"?restype=directory", "")
	c.want(202, "", "DELETE", file, "")
	c.want(404, "ResourceNotFound", "GET", file, "")
}

func TestAVolumeGroupGoesAfterItsVolumes(t *testing.T) {
	c := start(t, simulator.Options{})
	account := c.put(c.group+"/providers/Microsoft.NetApp/netAppAccounts/files", located)
	pool := c.put(account+"/capacityPools/fast", located)
	group := c.put(account+"/volumeGroups/db", `{"location":"westeurope","properties":{"volumes":[{"name":"log","properties":{"capacityPoolResourceId":"`+pool+`"}}]}}`)
	equal(t, "the volume's group", c.get(pool+"/volumes/log").Text("properties.volumeGroupName"), "db")
	c.want(409, "CannotDeleteVolumeGroup", "DELETE", group, "")
	c.Delete(pool + "/volumes/log")
	c.want(202, "", "DELETE", group, "")
}
