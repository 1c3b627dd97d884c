package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A directory holds one tenant's objects.
type directory struct {
	tenant string
	// objects are keyed by their collection's path, and then by their ID in lower case.
	objects map[string]map[string]*object
	// registered has the object IDs of the principals that were given a service principal.
	registered map[string]bool
	lastSerial int
}

type object struct {
	row  *collection
	id   string
	body arm.Object
	// serial orders objects by their creation.
	serial int
	// parent is the object that the path leads through. The object goes when that, or any that it needs, does.
	parent *object
	needs  []*object
	links  map[string][]*object
	// builtIn is true if the simulator made the object unasked.
	builtIn bool
	logo    *arm.Reply

	// lagsSince is the time of the create if Graph lagged then, and looks counts the calls that met it while it flapped.
	lagsSince time.Time
	looks     int
}

// path is where the object is, without a version.
func (o *object) path() string {
	if o.parent == nil {
		return "/" + o.row.path + "/" + o.id
	}
	return "/" + strings.Replace(o.row.path, "*", o.parent.id, 1) + "/" + o.id
}

// has tells whether a property has a text, in any letter case.
func (o *object) has(property, text string) bool {
	return strings.EqualFold(o.body.Text(property), text)
}

// directoryOf returns a tenant's directory, which is made at first use.
func (s *Service) directoryOf(tenant string) *directory {
	tenant = strings.ToLower(tenant)
	if d := s.directories[tenant]; d != nil {
		return d
	}
	d := &directory{tenant: tenant, objects: map[string]map[string]*object{}, registered: map[string]bool{}}
	s.directories[tenant] = d
	for _, row := range s.collections {
		if row.builtIn != nil {
			for _, body := range row.builtIn() {
				d.plant(row, body)
			}
		}
	}
	return d
}

// plant stores a built-in object. One without an ID gets one that is the same in every run.
func (d *directory) plant(row *collection, body arm.Object) {
	body = body.Clone()
	body.Fill(row.defaults)
	body.Default("id", uuid.NewSHA1(uuid.NameSpaceURL, []byte(d.tenant+row.path+body.Text("displayName"))).String())
	d.add(&object{row: row, id: body.Text("id"), body: body, builtIn: true})
}

func (d *directory) add(o *object) {
	d.lastSerial++
	o.serial, o.links = d.lastSerial, map[string][]*object{}
	if d.objects[o.row.path] == nil {
		d.objects[o.row.path] = map[string]*object{}
	}
	d.objects[o.row.path][strings.ToLower(o.id)] = o
}

// remove deletes an object, all that depends on it, and all links to it.
func (d *directory) remove(gone *object) {
	delete(d.objects[gone.row.path], strings.ToLower(gone.id))
	for _, o := range d.everything() {
		if o.parent == gone || slices.Contains(o.needs, gone) {
			d.remove(o)
		}
		for name := range o.links {
			o.unlink(name, gone)
		}
	}
}

// get returns the object with an ID in a collection, or nil.
func (d *directory) get(path, id string) *object {
	if path != directoryObjects {
		return d.objects[path][strings.ToLower(id)]
	}
	for _, objects := range d.objects {
		if o := objects[strings.ToLower(id)]; o != nil && o.row.inDirectory {
			return o
		}
	}
	return nil
}

// all returns the objects of a collection, in no order.
func (d *directory) all(path string) []*object { return slices.Collect(maps.Values(d.objects[path])) }

// with returns an object of a collection whose property has a text, or nil.
func (d *directory) with(path, property, text string) *object {
	return first(d.all(path), func(o *object) bool { return o.has(property, text) })
}

func (d *directory) everything() (objects []*object) {
	for path := range d.objects {
		objects = append(objects, d.all(path)...)
	}
	return objects
}

func oldestFirst(a, b *object) int { return cmp.Compare(a.serial, b.serial) }
