package graph

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	typeKey    = "@odata.type"
	typePrefix = "#microsoft.graph."

	defaultTop, maxTop = 100, 999

	// A reply names an object's type where the path leaves it open.
	typed, untyped = true, false
)

func (c *call) checkOptions() *arm.Error {
	for option := range c.Query {
		if strings.HasPrefix(option, "$") && !slices.Contains([]string{"$select", "$filter", "$top", "$skiptoken", "$count"}, option) {
			return notSimulated(option)
		}
	}
	return nil
}

func (c *call) selected() []string {
	return strings.FieldsFunc(c.Query.Get("$select"), func(r rune) bool { return r == ',' || r == ' ' })
}

func (c *call) read(o *object, withType bool) (*arm.Reply, *arm.Error) {
	if err := c.checkOptions(); err != nil {
		return nil, err
	}
	return arm.OK(c.entity(o, withType)), nil
}

// entity is an object as the whole body of a reply. Only there does $select reveal its certificates.
func (c *call) entity(o *object, withType bool) arm.Object {
	body := c.show(o, withType)
	if containsFold(c.selected(), keys) && o.body[keys] != nil {
		body.Set(keys, o.body[keys])
	}
	if !c.outsider {
		body["@odata.context"] = c.context(o.row.path + "/$entity")
	}
	return body
}

// show returns a copy of the properties that the call asks for.
func (c *call) show(o *object, withType bool) arm.Object {
	body, row, selected := o.body.Clone(), o.row, c.selected()
	if !c.outsider {
		for _, key := range body.Objects(keys) {
			key["key"] = nil
		}
		maps.DeleteFunc(body, func(name string, _ any) bool {
			switch {
			case !c.beta && slices.Contains(row.betaOnly, name):
				return true
			case len(selected) > 0:
				return !containsFold(selected, name)
			case !c.beta && row.summary != nil:
				return !slices.Contains(row.summary, name)
			}
			return slices.Contains(row.selectOnly, name)
		})
	}
	if withType || row.abstract {
		body[typeKey] = cmp.Or(typeOf(o.body), typePrefix+row.kind)
	}
	return body
}

// typeOf returns the OData type that a body names, if any.
func typeOf(body arm.Object) string {
	name, _ := body[typeKey].(string)
	return name
}

func (c *call) context(fragment string) string {
	version, _, _ := strings.Cut(strings.TrimPrefix(c.Path, "/"), "/")
	return "https://" + c.Host + "/" + version + "/$metadata#" + fragment
}

// page answers with those objects that pass $filter, oldest first. A nextLink
// names where to go on, so changes between pages skip nothing.
func (c *call) page(objects []*object, withType bool) (*arm.Reply, *arm.Error) {
	passes, filterErr := parseFilter(c.Query.Get("$filter"))
	size, sizeErr := c.pageSize()
	from, tokenErr := c.number("$skiptoken", 0)
	if err := cmp.Or(c.checkOptions(), filterErr, sizeErr, tokenErr); err != nil {
		return nil, err
	}
	objects = slices.DeleteFunc(slices.Clone(objects), func(o *object) bool { return o.serial < from || !passes(o.body) || !c.visible(o) })
	slices.SortFunc(objects, oldestFirst)
	page := arm.Object{}
	if c.Query.Get("$count") == "true" && from == 0 {
		page["@odata.count"] = len(objects)
	}
	if !c.outsider && len(objects) > size {
		query := url.Values{}
		maps.Copy(query, c.Query)
		query.Set("$skiptoken", strconv.Itoa(objects[size].serial))
		page["@odata.nextLink"] = (&url.URL{Scheme: "https", Host: c.Host, Path: c.Path, RawQuery: query.Encode()}).String()
		objects = objects[:size]
	}
	values := make([]arm.Object, len(objects))
	for i, o := range objects {
		values[i] = c.show(o, withType)
	}
	page["value"] = values
	return arm.OK(page), nil
}

func (c *call) pageSize() (int, *arm.Error) {
	top, err := c.number("$top", defaultTop)
	if err == nil && (top < 1 || top > maxTop) {
		err = unsupportedQuery("Invalid page size specified: '%d'. Must be between 1 and %d inclusive.", top, maxTop)
	}
	return min(top, c.service.pageSize), err
}

func (c *call) number(option string, otherwise int) (int, *arm.Error) {
	if !c.Query.Has(option) {
		return otherwise, nil
	}
	n, err := strconv.Atoi(c.Query.Get(option))
	if err != nil {
		return 0, badRequest("Invalid value '%s' for the query option %s.", c.Query.Get(option), option)
	}
	return n, nil
}
