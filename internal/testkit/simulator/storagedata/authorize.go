package storagedata

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// authorize accepts any valid token, or a signature by one of the account's
// current keys. The caller counts as coming from the public network.
func (c *call) authorize(service string, hasToken bool) *arm.Reply {
	properties := c.account.Body.Object("properties")
	closed := properties.Text("networkAcls.defaultAction") == "Deny" && len(properties.Objects("networkAcls.ipRules")) == 0
	if closed || properties.Text("publicNetworkAccess") == "Disabled" {
		return refuse(http.StatusForbidden, "AuthorizationFailure", "This request is not authorized to perform this operation.")
	}
	if hasToken {
		return nil
	}
	signature, signed := strings.CutPrefix(c.Header.Get("Authorization"), "SharedKey "+c.account.ID.Name+":")
	if !signed {
		return refuse(http.StatusUnauthorized, "NoAuthenticationInformation", "Server failed to authenticate the request.")
	}
	if properties.Get("allowSharedKeyAccess") == false {
		return refuse(http.StatusForbidden, "KeyBasedAuthenticationNotPermitted", "Key based authentication is not permitted on this storage account.")
	}
	for _, name := range []string{"key1", "key2"} {
		key, _ := base64.StdEncoding.DecodeString(c.account.Hidden.Text(name)) // The simulator encoded it.
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(c.stringToSign(service)))
		if signature == base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
			return nil
		}
	}
	return refuse(http.StatusForbidden, "AuthenticationFailed",
		"Server failed to authenticate the request. Make sure the value of Authorization header is formed correctly including the signature.")
}

// stringToSign follows Azure Storage's Shared Key scheme.
func (c *call) stringToSign(service string) string {
	resource, header := "/"+c.account.ID.Name+c.URL.EscapedPath(), c.Header.Get
	if service == "table" {
		if comp := c.query("comp"); comp != "" {
			resource += "?comp=" + comp
		}
		return strings.Join([]string{c.Method, header("Content-MD5"), header("Content-Type"), header("x-ms-date"), resource}, "\n")
	}
	length := ""
	if len(c.body) > 0 {
		length = strconv.Itoa(len(c.body))
	}
	lines := []string{
		c.Method, header("Content-Encoding"), header("Content-Language"), length, header("Content-MD5"), header("Content-Type"), header("Date"),
		header("If-Modified-Since"), header("If-Match"), header("If-None-Match"), header("If-Unmodified-Since"), header("Range"),
	}
	var own []string
	for name := range c.Header {
		if name = strings.ToLower(name); strings.HasPrefix(name, "x-ms-") {
			own = append(own, name)
		}
	}
	slices.Sort(own)
	for _, name := range own {
		lines = append(lines, name+":"+header(name))
	}
	lines = append(lines, resource)
	query := c.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		lines = append(lines, strings.ToLower(name)+":"+strings.Join(slices.Sorted(slices.Values(query[name])), ","))
	}
	return strings.Join(lines, "\n")
}
