package storagedata

import (
	"cmp"
	"crypto/md5"
	"encoding/base64"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const containers = "blobServices/default/containers/"

// An entry is a blob, path, file or directory: the headers that describe it, and its content.
type entry struct {
	header  http.Header
	content []byte
}

func newEntry() *entry {
	return &entry{header: http.Header{
		"Last-Modified": {time.Now().UTC().Format(http.TimeFormat)}, "Etag": {strconv.Quote(uuid.NewString())}, "X-Ms-Server-Encrypted": {"true"},
	}}
}

func (e *entry) reply() *arm.Reply {
	return &arm.Reply{Status: http.StatusOK, Header: e.header.Clone(), Body: e.content}
}

func (e *entry) setMetadata(request http.Header) {
	isMetadata := func(name string, _ []string) bool { return strings.HasPrefix(name, "X-Ms-Meta-") }
	maps.DeleteFunc(e.header, isMetadata)
	for name, values := range request {
		if isMetadata(name, values) {
			e.header[name] = values
		}
	}
}

// setProperties takes the properties from the headers that start with prefix.
func (e *entry) setProperties(request http.Header, prefix string) {
	for _, name := range []string{"Cache-Control", "Content-Disposition", "Content-Encoding", "Content-Language", "Content-MD5", "Content-Type"} {
		e.header.Del(name)
		if value := request.Get(prefix + name); value != "" {
			e.header.Set(name, value)
		}
	}
	e.header.Set("Content-Type", cmp.Or(e.header.Get("Content-Type"), "application/octet-stream"))
}

func (c *call) blob() *arm.Reply {
	container := c.child(containers + c.root)
	if container == nil {
		return refuse(http.StatusNotFound, "ContainerNotFound", "The specified container does not exist.")
	}
	blobs, comp := contents[*entry](container), c.query("comp")
	blob := blobs[c.rest]
	switch {
	case c.rest == "":
		return notSimulated()
	case c.Method == http.MethodPut && comp == "":
		return c.putBlob(blobs)
	case blob == nil:
		return refuse(http.StatusNotFound, "BlobNotFound", "The specified blob does not exist.")
	case c.reads():
		return blob.reply()
	case c.Method == http.MethodDelete:
		delete(blobs, c.rest)
		return arm.Respond(http.StatusAccepted, nil)
	case comp == "metadata":
		blob.setMetadata(c.Header)
	case comp == "properties":
		blob.setProperties(c.Header, "x-ms-blob-")
	case comp == "tier":
		blob.header.Set("x-ms-access-tier", c.Header.Get("x-ms-access-tier"))
	case comp == "page":
		return arm.Respond(http.StatusCreated, nil)
	default:
		return notSimulated()
	}
	return arm.Respond(http.StatusOK, nil)
}

// putBlob creates or replaces a blob. Only block blobs keep their content, and a copy fetches nothing.
func (c *call) putBlob(blobs map[string]*entry) *arm.Reply {
	blob, kind := newEntry(), cmp.Or(c.Header.Get("x-ms-blob-type"), "BlockBlob")
	blobs[c.rest], blob.content = blob, c.body
	blob.setMetadata(c.Header)
	blob.setProperties(c.Header, "x-ms-blob-")
	blob.header.Set("x-ms-blob-type", kind)
	blob.header.Set("x-ms-encryption-scope", c.Header.Get("x-ms-encryption-scope"))
	if kind == "BlockBlob" {
		sum := md5.Sum(c.body)
		blob.header.Set("Content-MD5", cmp.Or(blob.header.Get("Content-MD5"), base64.StdEncoding.EncodeToString(sum[:])))
		blob.header.Set("x-ms-access-tier", cmp.Or(c.Header.Get("x-ms-access-tier"), c.account.Body.Text("properties.accessTier")))
	}
	source := c.Header.Get("x-ms-copy-source")
	if source == "" {
		return arm.Respond(http.StatusCreated, nil)
	}
	copied := http.Header{"X-Ms-Copy-Id": {uuid.NewString()}, "X-Ms-Copy-Status": {"success"}, "X-Ms-Copy-Source": {source}}
	maps.Copy(blob.header, copied)
	return &arm.Reply{Status: http.StatusAccepted, Header: copied}
}
