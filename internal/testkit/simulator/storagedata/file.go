package storagedata

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// maxFileSize bounds what one request can make the simulator allocate.
const maxFileSize = 64 << 20

func (e *entry) isFile() bool { return e.header.Get("x-ms-type") == "File" }

// file serves a file among the entries of a share.
func (c *call) file(entries map[string]*entry, name string) *arm.Reply {
	file, comp := entries[name], c.query("comp")
	switch {
	case c.Method == http.MethodPut && comp == "":
		file = newEntry()
		file.header.Set("x-ms-type", "File")
		file.setMetadata(c.Header)
		if refusal := c.setFileProperties(file); refusal != nil {
			return refusal
		}
		entries[name] = file
		return arm.Respond(http.StatusCreated, nil)
	case file == nil:
		return resourceNotFound()
	case c.reads():
		return file.reply()
	case c.Method == http.MethodDelete:
		delete(entries, name)
		return arm.Respond(http.StatusAccepted, nil)
	case comp == "range":
		return c.putRange(file)
	case comp == "metadata":
		file.setMetadata(c.Header)
	case comp == "properties":
		if refusal := c.setFileProperties(file); refusal != nil {
			return refusal
		}
	default:
		return notSimulated()
	}
	return arm.Respond(http.StatusOK, nil)
}

// setFileProperties also cuts or pads the file to the length that is asked for. It returns a refusal, or nil.
func (c *call) setFileProperties(file *entry) *arm.Reply {
	if given := c.Header.Get("x-ms-content-length"); given != "" {
		size, err := strconv.Atoi(given)
		if err != nil || size < 0 || size > maxFileSize {
			return refuse(http.StatusBadRequest, "InvalidHeaderValue", fmt.Sprintf("The simulator takes files of 0 to %d bytes.", maxFileSize))
		}
		resized := make([]byte, size)
		copy(resized, file.content)
		file.content = resized
	}
	file.setProperties(c.Header, "x-ms-")
	return nil
}

func (c *call) putRange(file *entry) *arm.Reply {
	var first, last int
	_, err := fmt.Sscanf(c.Header.Get("x-ms-range"), "bytes=%d-%d", &first, &last)
	if err != nil || first < 0 || last < first || last >= len(file.content) || last-first+1 != len(c.body) {
		return refuse(http.StatusRequestedRangeNotSatisfiable, "InvalidRange", "The range specified is invalid for the current size of the resource.")
	}
	// A reply that is still being sent may hold the old content.
	file.content = slices.Concat(file.content[:first], c.body, file.content[last+1:])
	return arm.Respond(http.StatusCreated, nil)
}
