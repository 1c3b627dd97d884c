package storagedata

import (
	"encoding/xml"
	"maps"
	"net/http"
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const noRetention = "<RetentionPolicy><Enabled>false</Enabled></RetentionPolicy>"

var defaultSettings = map[string]string{
	"Logging":       "<Version>1.0</Version><Read>false</Read><Write>false</Write><Delete>false</Delete>" + noRetention,
	"HourMetrics":   "<Version>1.0</Version><Enabled>false</Enabled>" + noRetention,
	"MinuteMetrics": "<Version>1.0</Version><Enabled>false</Enabled>" + noRetention,
	"Cors":          "",
}

type setting struct {
	XMLName xml.Name
	Content string `xml:",innerxml"`
}

type settings struct {
	XMLName xml.Name  `xml:"StorageServiceProperties"`
	List    []setting `xml:",any"`
}

// serviceProperties keeps a service's settings. A write replaces those that it names.
func (c *call) serviceProperties(service string) *arm.Reply {
	resource := c.child(service + "Services/default")
	if resource == nil {
		return notSimulated()
	}
	stored := contents[string](resource)
	if len(stored) == 0 {
		maps.Copy(stored, defaultSettings)
		if service == "blob" {
			stored["StaticWebsite"] = "<Enabled>false</Enabled>"
		}
	}
	var s settings
	if c.reads() {
		for _, name := range slices.Sorted(maps.Keys(stored)) {
			s.List = append(s.List, setting{xml.Name{Local: name}, stored[name]})
		}
		return respondXML(http.StatusOK, s)
	}
	var website struct {
		Enabled *bool `xml:"StaticWebsite>Enabled"`
	}
	if xml.Unmarshal(c.body, &s) != nil || xml.Unmarshal(c.body, &website) != nil {
		return invalidXML()
	}
	for _, given := range s.List {
		stored[given.XMLName.Local] = given.Content
	}
	if website.Enabled != nil {
		resource.Body.Set("properties.staticWebsite.enabled", *website.Enabled)
		if *website.Enabled {
			return c.put(containers+"$web", nil, http.StatusAccepted)
		}
	}
	return arm.Respond(http.StatusAccepted, nil)
}
