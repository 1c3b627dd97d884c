package storagedata

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const tables = "tableServices/default/tables/"

var (
	tablePath  = regexp.MustCompile(`^Tables\('(.*)'\)$`)
	entityPath = regexp.MustCompile(`^(\w+)\(PartitionKey='(.*)', ?RowKey='(.*)'\)$`)
)

func refuseOData(status int, code, message string) *arm.Reply {
	reply := arm.Respond(status, arm.Object{"odata.error": arm.Object{"code": code, "message": arm.Object{"lang": "en-US", "value": message}}})
	reply.Header.Set("x-ms-error-code", code)
	return reply
}

func (c *call) table() *arm.Reply {
	if c.root == "Tables" && c.Method == http.MethodPost {
		return c.createTable()
	}
	name := c.root
	named, entity := tablePath.FindStringSubmatch(name), entityPath.FindStringSubmatch(name)
	if named != nil {
		name = named[1]
	} else if entity != nil {
		name = entity[1]
	}
	switch table := c.child(tables + name); {
	case table == nil:
		return refuseOData(http.StatusNotFound, "TableNotFound", "The table specified does not exist.")
	case entity != nil:
		return c.entity(contents[arm.Object](table), entity[2], entity[3])
	case c.query("comp") == "acl":
		return c.tableACL(table)
	case named != nil && c.reads():
		return arm.OK(arm.Object{"TableName": table.ID.Name})
	case named != nil && c.Method == http.MethodDelete:
		c.store.Remove(table.ID)
		return arm.Respond(http.StatusNoContent, nil)
	}
	return notSimulated()
}

func (c *call) createTable() *arm.Reply {
	var given struct{ TableName string }
	if json.Unmarshal(c.body, &given) != nil || given.TableName == "" || strings.Contains(given.TableName, "/") {
		return refuseOData(http.StatusBadRequest, "InvalidInput", "One of the request inputs is not valid.")
	}
	if c.child(tables+given.TableName) != nil {
		return refuseOData(http.StatusConflict, "TableAlreadyExists", "The table specified already exists.")
	}
	return c.put(tables+given.TableName, nil, http.StatusNoContent)
}

// A signedIdentifier is a stored access policy, in the data plane's XML and Resource Manager's JSON.
type signedIdentifier struct {
	ID           string `xml:"Id" json:"id"`
	AccessPolicy struct {
		Start      string `json:"startTime"`
		Expiry     string `json:"expiryTime"`
		Permission string `json:"permission"`
	} `json:"accessPolicy"`
}

func (c *call) tableACL(table *arm.Resource) *arm.Reply {
	acl := struct {
		XMLName xml.Name           `xml:"SignedIdentifiers"`
		List    []signedIdentifier `xml:"SignedIdentifier"`
	}{List: []signedIdentifier{}}
	if c.reads() {
		if err := json.Unmarshal(arm.OK(table.Body.Objects("properties.signedIdentifiers")).Body, &acl.List); err != nil {
			return refuse(http.StatusInternalServerError, "InternalError", err.Error())
		}
		return respondXML(http.StatusOK, acl)
	}
	if len(c.body) > 0 && xml.Unmarshal(c.body, &acl) != nil {
		return invalidXML()
	}
	table.Body.Set("properties.signedIdentifiers", acl.List)
	return arm.Respond(http.StatusNoContent, nil)
}

func (c *call) entity(entities map[string]arm.Object, partition, row string) *arm.Reply {
	key := partition + "/" + row // Keys can't contain a slash.
	old := entities[key]
	if c.Method == "MERGE" || c.Method == http.MethodPut {
		var given arm.Object
		if json.Unmarshal(c.body, &given) != nil || given == nil {
			return refuseOData(http.StatusBadRequest, "InvalidInput", "One of the request inputs is not valid.")
		}
		if c.Method == "MERGE" {
			given.Fill(old)
		}
		given["PartitionKey"], given["RowKey"], given["Timestamp"] = partition, row, arm.Now()
		entities[key] = given
		return arm.Respond(http.StatusNoContent, nil)
	}
	switch {
	case old == nil:
		return refuseOData(http.StatusNotFound, "ResourceNotFound", "The specified resource does not exist.")
	case c.Method == http.MethodDelete:
		delete(entities, key)
		return arm.Respond(http.StatusNoContent, nil)
	}
	return arm.OK(old)
}
