package trace

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// Omitted has the defaults of the properties that a resource's replies may lack, and that azurerm counts on.
// Only a read may be given them: an update could send one back, in place of a value that Azure has not told.
type Omitted struct {
	ID string
	// Defaults are keyed by dotted paths, in Azure's own representation. An object that a reply lacks is not made.
	Defaults map[string]any
}

// fill completes the reply to a read of the resource. Any other body stays as it is.
func (o Omitted) fill(e *Exchange, body []byte) []byte {
	// An association is read from the first resource that its ID names.
	if first, _, _ := strings.Cut(o.ID, "|"); len(o.Defaults) == 0 || e.Method != http.MethodGet || !samePath(e.Path, first) {
		return body
	}
	reply, err := decode(io.NopCloser(bytes.NewReader(body)))
	if err != nil || reply == nil {
		return body
	}
	for path, v := range o.Defaults {
		parent, name := values.Split(path)
		for _, holder := range values.BlocksAt(reply, parent) {
			if holder[name] == nil {
				holder[name] = v
			}
		}
	}
	return []byte(values.Format(reply))
}
