package credentials

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize bounds a file or a reply. It is the size limit of a Secret.
const maxSize = 1 << 20

// An entry is one service principal of a credentials document.
type entry struct {
	ClientID            string `json:"clientId"`
	TenantID            string `json:"tenantId"`
	SubscriptionID      string `json:"subscriptionId"`
	ClientSecret        string `json:"clientSecret"`
	Certificate         string `json:"clientCertificate"`
	CertificatePassword string `json:"clientCertificatePassword"`
}

// parseDocument reads one entry or a list of at least one. Its errors quote
// nothing of the document.
func parseDocument(data []byte) ([]entry, error) {
	// Windows PowerShell saves the Azure CLI's output as UTF-16.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("the credentials are not text: %w", err)
	}
	entries := make([]entry, 1)
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0:
		entries = nil
	case text[0] == '[':
		err = json.Unmarshal(data, &entries)
	default:
		err = json.Unmarshal(data, &entries[0])
	}

	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("the credentials are not valid JSON, at byte %d", syntax.Offset)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil, fmt.Errorf("%s must be a string", mismatch.Field)
	}
	if err != nil {
		return nil, errors.New("the credentials must be a JSON object or a list of objects")
	}
	if len(entries) == 0 {
		return nil, errors.New("the credentials are empty")
	}
	return entries, nil
}

// readFile refuses what would block or exhaust the process, such as a pipe or
// a device.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil, fmt.Errorf("%s is not a regular file of at most 1 MiB", path)
	}
	return os.ReadFile(path) //nolint:gosec // Options.permit decides who may name a file.
}
