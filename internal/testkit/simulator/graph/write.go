package graph

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A write is a create or update that is not yet stored.
type write struct {
	*call
	object *object
	// sent is the request's body, old the object's before an update, and body what it will be.
	sent, old, body arm.Object
	// once has the properties that only this write's reply shows so.
	once arm.Object
}

// input returns the request's JSON body.
func (c *call) input() (arm.Object, *arm.Error) {
	var input arm.Object
	if err := json.Unmarshal(c.Body, &input); err != nil || input == nil {
		return nil, arm.Errorf(http.StatusBadRequest, "BadRequest", "Unable to read JSON request payload. Please ensure Content-Type header is set and payload is of valid JSON format.")
	}
	input.Delete(c.Ignore...)
	return input, nil
}

// create stores a new object. Graph chooses its ID, unless the outsider gives one.
func (c *call) create(row *collection, parent *object, id string, input arm.Object) (*write, *arm.Error) {
	if id == "" && row.newID != nil {
		id = row.newID(input)
	}
	o := &object{row: row, parent: parent, id: cmp.Or(id, uuid.NewString())}
	if c.get(row.path, o.id) != nil {
		return nil, conflict("Another object with the ID '%s' already exists.", o.id)
	}
	if !c.outsider && c.service.lag != (Lag{}) {
		o.lagsSince = time.Now()
	}
	w := &write{call: c, object: o, sent: input, body: arm.Object{"id": o.id}, once: arm.Object{}}
	if row.created != "" {
		w.body[row.created] = now()
	}
	if row.abstract {
		w.body[typeKey] = input[typeKey]
	}
	return w, w.apply()
}

func (c *call) update(o *object, input arm.Object) *arm.Error {
	w := &write{call: c, object: o, sent: input, old: o.body, body: o.body.Clone(), once: arm.Object{}}
	if o.row.modified != "" {
		w.body[o.row.modified] = now()
	}
	return w.apply()
}

func (c *call) delete(o *object) *arm.Error {
	if o.row.guard != nil {
		if err := o.row.guard(c, o); err != nil {
			return err
		}
	}
	c.remove(o)
	return nil
}

// apply stores all of a write, or nothing.
func (w *write) apply() *arm.Error {
	o, row := w.object, w.object.row
	changes := w.sent.Clone()
	maps.DeleteFunc(changes, func(key string, _ any) bool { return strings.Contains(key, "@") })
	changes.Delete("id", row.created, row.modified)
	changes.Delete(row.readOnly...)
	merge(w.body, changes)
	w.body.Fill(row.defaults)

	bound, err := w.bindings()
	if err = cmp.Or(w.checkProperties(), err, w.checkReferences()); err != nil {
		return err
	}
	if row.prepare != nil {
		if err := row.prepare(w); err != nil {
			return err
		}
	}
	o.body = w.body
	if w.old == nil && !row.transient {
		w.add(o)
	}
	for l, targets := range bound {
		o.link(l, targets...)
	}
	if row.stored != nil {
		row.stored(w)
	}
	return nil
}

// merge patches an object: nested objects are merged, and all else is replaced.
func merge(body, changes arm.Object) {
	for key, v := range changes {
		mine, wasObject := body[key].(map[string]any)
		if theirs, isObject := v.(map[string]any); wasObject && isObject {
			merge(mine, theirs)
		} else {
			body[key] = v
		}
	}
}

func (w *write) checkProperties() *arm.Error {
	row := w.object.row
	for _, name := range row.required {
		if v := w.body.Get(name); v == nil || v == "" {
			return badRequest("A value is required for property '%s' of resource '%s'.", name, row.kind)
		}
	}
	for _, name := range row.immutable {
		if w.old != nil && !reflect.DeepEqual(w.old.Get(name), w.body.Get(name)) {
			return badRequest("Property '%s' is read-only and cannot be set.", name)
		}
	}
	for _, name := range row.betaOnly {
		if !w.beta && w.sent.Get(name) != nil {
			return badRequest("The property '%s' does not exist on type 'microsoft.graph.%s'.", name, row.kind)
		}
	}
	return nil
}

func (w *write) checkReferences() *arm.Error {
	for _, name := range w.object.row.references {
		if id := w.body.Text(name); w.old == nil && id != "" {
			needed := w.get(directoryObjects, id)
			if !w.visible(needed) {
				return notFound(id)
			}
			w.body.Set(name, needed.id)
			w.object.needs = append(w.object.needs, needed)
		}
	}
	return nil
}

// siblings returns the other objects in the same collection, whether or not they have replicated.
func (w *write) siblings() []*object {
	return slices.DeleteFunc(w.all(w.object.row.path), func(o *object) bool { return o == w.object || o.parent != w.object.parent })
}

// duplicates tells whether a sibling agrees in all these properties, in any letter case.
func (w *write) duplicates(properties ...string) bool {
	return slices.ContainsFunc(w.siblings(), func(o *object) bool {
		return !slices.ContainsFunc(properties, func(name string) bool { return !o.has(name, w.body.Text(name)) })
	})
}

// reply answers a create.
func (w *write) reply(withType bool) *arm.Reply {
	body := w.entity(w.object, withType)
	maps.Copy(body, w.once)
	return arm.Respond(http.StatusCreated, body)
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }
