package storagedata

import (
	"net/http"
	"path"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// directory serves the directories and files of a file share, whose names are case-insensitive.
func (c *call) directory() *arm.Reply {
	share := c.child("fileServices/default/shares/" + c.root)
	if share == nil {
		return refuse(http.StatusNotFound, "ShareNotFound", "The specified share does not exist.")
	}
	directories, name := contents[*entry](share), strings.ToLower(strings.ReplaceAll(c.rest, `\`, "/"))
	directory, creates := directories[name], c.Method == http.MethodPut && c.query("comp") == ""
	switch {
	case c.query("restype") != "directory" && (c.query("restype") != "" || name == ""):
		return notSimulated()
	case directory != nil && directory.isFile() != (c.query("restype") == ""):
		return refuse(http.StatusConflict, "ResourceTypeMismatch", "The specified resource type does not match the type of the existing resource.")
	case path.Dir(name) != "." && directories[path.Dir(name)] == nil:
		return refuse(http.StatusNotFound, "ParentNotFound", "The specified parent path does not exist.")
	case c.query("restype") == "":
		return c.file(directories, name)
	case creates && directory != nil:
		return refuse(http.StatusConflict, "ResourceAlreadyExists", "The specified resource already exists.")
	case creates:
		directories[name] = newEntry()
		directories[name].setMetadata(c.Header)
		return arm.Respond(http.StatusCreated, nil)
	case directory == nil:
		return resourceNotFound()
	case c.reads():
		return directory.reply()
	case c.Method == http.MethodDelete && hasChildren(directories, name):
		return refuse(http.StatusConflict, "DirectoryNotEmpty", "The specified directory is not empty.")
	case c.Method == http.MethodDelete:
		delete(directories, name)
		return arm.Respond(http.StatusAccepted, nil)
	}
	directory.setMetadata(c.Header)
	return arm.Respond(http.StatusOK, nil)
}

func resourceNotFound() *arm.Reply {
	return refuse(http.StatusNotFound, "ResourceNotFound", "The specified resource does not exist.")
}
