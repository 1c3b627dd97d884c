package storagedata

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// dataLake serves file systems, which are containers, and the paths in them.
func (c *call) dataLake() *arm.Reply {
	container := c.child(containers + c.root)
	isFilesystem := c.query("resource") == "filesystem"
	switch {
	case isFilesystem && c.Method == http.MethodPut && container != nil:
		return refuse(http.StatusConflict, "FilesystemAlreadyExists", "The specified filesystem already exists.")
	case isFilesystem && c.Method == http.MethodPut:
		return c.putFilesystem(http.StatusCreated)
	case container == nil:
		return refuse(http.StatusNotFound, "FilesystemNotFound", "The specified filesystem does not exist.")
	case !isFilesystem:
		return c.path(contents[*entry](container))
	case c.Method == http.MethodPatch:
		return c.putFilesystem(http.StatusOK)
	case c.Method == http.MethodDelete:
		c.store.Remove(container.ID)
		return arm.Respond(http.StatusAccepted, nil)
	}
	var pairs []string
	for key, value := range container.Body.Object("properties.metadata") {
		text, _ := value.(string)
		pairs = append(pairs, key+"="+base64.StdEncoding.EncodeToString([]byte(text)))
	}
	reply := arm.Respond(http.StatusOK, nil)
	reply.Header.Set("x-ms-properties", strings.Join(pairs, ","))
	reply.Header.Set("x-ms-default-encryption-scope", container.Body.Text("properties.defaultEncryptionScope"))
	reply.Header.Set("x-ms-namespace-enabled", strconv.FormatBool(c.account.Body.Bool("properties.isHnsEnabled")))
	return reply
}

func (c *call) putFilesystem(status int) *arm.Reply {
	metadata := arm.Object{}
	for pair := range strings.SplitSeq(c.Header.Get("x-ms-properties"), ",") {
		if key, encoded, found := strings.Cut(strings.TrimSpace(pair), "="); found {
			value, err := base64.StdEncoding.DecodeString(encoded)
			if err != nil {
				return refuse(http.StatusBadRequest, "InvalidHeaderValue", "The values in x-ms-properties must be base64-encoded.")
			}
			metadata[key] = string(value)
		}
	}
	properties := arm.Object{"metadata": metadata}
	if scope := c.Header.Get("x-ms-default-encryption-scope"); scope != "" {
		properties["defaultEncryptionScope"] = scope
	}
	return c.put(containers+c.root, properties, status)
}

func newPath(kind string) *entry {
	e := newEntry()
	e.header.Set("x-ms-resource-type", kind)
	e.header.Set("x-ms-owner", "$superuser")
	e.header.Set("x-ms-group", "$superuser")
	e.header.Set("x-ms-acl", "user::rwx,group::r-x,other::---")
	return e
}

func (c *call) path(paths map[string]*entry) *arm.Reply {
	paths[""] = cmp.Or(paths[""], newPath("directory"))
	e := paths[c.rest]
	switch {
	case c.Method == http.MethodPut:
		paths[c.rest] = newPath(c.query("resource"))
		for dir := path.Dir(c.rest); dir != "." && dir != "/" && paths[dir] == nil; dir = path.Dir(dir) {
			paths[dir] = newPath("directory")
		}
		return arm.Respond(http.StatusCreated, nil)
	case e == nil:
		return refuse(http.StatusNotFound, "PathNotFound", "The specified path does not exist.")
	case c.reads():
		return e.reply()
	case c.Method == http.MethodDelete && hasChildren(paths, c.rest):
		return refuse(http.StatusConflict, "DirectoryNotEmpty", "The recursive query parameter value must be true to delete a non-empty directory.")
	case c.Method == http.MethodDelete:
		delete(paths, c.rest)
	case c.query("action") == "setAccessControl":
		for _, name := range []string{"x-ms-owner", "x-ms-group", "x-ms-acl"} {
			e.header.Set(name, cmp.Or(c.Header.Get(name), e.header.Get(name)))
		}
	default:
		return notSimulated()
	}
	return arm.Respond(http.StatusOK, nil)
}

func hasChildren(entries map[string]*entry, dir string) bool {
	for name := range entries {
		if strings.HasPrefix(name, dir+"/") {
			return true
		}
	}
	return false
}
