package contract

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

var clauses = map[string]func(rig){
	"the schema":                              theSchema,
	"validation":                              validate,
	"a missing resource":                      readMissing,
	"a present resource":                      readPresent,
	"a failing read":                          readFailing,
	"an ID that climbs":                       climbingID,
	"a plan writes nothing":                   planOnly,
	"create, update and delete":               life,
	"an unchanged resource":                   unchanged,
	"an argument that is never read back":     neverReadBack,
	"a replacement":                           replacement,
	"a refused create":                        refusedCreate,
	"an unanswered create":                    unansweredCreate,
	"a half-finished create":                  halfFinishedCreate,
	"a refused update or delete":              refusedChange,
	"secrets in errors":                       secretsInErrors,
	"an unset field whose default is not off": unsetStaysOff,
}

// whole sets a field of each sort, and stored is that in the cloud.
const whole = `{"name": "one", "disk_size": 2, "tags": {"team": "a"}, "network": {"mode": "open"}, "rule": [{"port": 80}, {"port": 443}]}`

func stored() widget {
	return widget{
		Name: name, Size: new(int64(2)), Enabled: true, Tags: map[string]string{"team": "a"}, Serial: "serial-one",
		Network: &network{Mode: "open", Address: "10.0.0.1"},
		Rules:   []rule{{Port: 80, Active: true, Label: "port-80"}, {Port: 443, Active: true, Label: "port-443"}},
	}
}

func with(old, replacement string) string { return strings.Replace(whole, old, replacement, 1) }

func (r rig) cloudHas(want widget) {
	r.Helper()
	got, _ := r.cloud.get(name)
	got.Rules = slices.SortedFunc(slices.Values(got.Rules), func(a, b rule) int { return int(a.Port - b.Port) })
	if d := cmp.Diff(want, got); d != "" {
		r.Errorf("the cloud has another widget:\n%s", d)
	}
}

func theSchema(r rig) {
	field := r.kind.Fields.Find
	for fact, holds := range map[string]bool{
		"an ID that is no argument":       !field("id").Argument,
		"a required argument":             field("name").Schema.Required && field("name").ItemType() == schema.TypeString,
		"an optional one":                 field("enabled").Argument && !field("enabled").Schema.Required && field("enabled").ItemType() == schema.TypeBool,
		"a number":                        field("disk_size").ItemType() == schema.TypeInt || field("disk_size").ItemType() == schema.TypeFloat,
		"an attribute":                    !field("serial").Argument && !field("network.address").Argument,
		"a secret":                        field("password").Sensitive && !field("name").Sensitive,
		"a map":                           field("tags").Schema.Type == schema.TypeMap && field("tags").ItemType() == schema.TypeString,
		"a single block":                  field("network").Single && field("network.mode").Schema.Required,
		"a set of blocks":                 field("rule").IsList() && !field("rule").IsOrdered() && field("rule.port").Argument,
		"a default, or that it is hidden": field("rule.active").Default() == true || field("rule.active").Schema.Opaque,
	} {
		if !holds {
			r.Errorf("it lacks %s", fact)
		}
	}
}

func validate(r rig) {
	for reason, tc := range map[string]struct{ arguments, field, want string }{
		"all is well":                 {whole, "", ""},
		"a required field":            {`{}`, "name", "spec.forProvider.name: it must be set"},
		"a required field of a block": {`{"name": "n", "network": {}}`, "network.mode", "spec.forProvider.network.mode: it must be set"},
		"a validator":                 {`{"name": "n", "disk_size": 0}`, "disk_size", "spec.forProvider.diskSize: "},
		"a secret":                    {`{"name": "n", "password": "open sesame"}`, "password", "(sensitive)"},
		"a short secret":              {`{"name": "n", "password": "x y"}`, "password", "(sensitive)"},
		"another type":                {`{"name": "n", "disk_size": "3"}`, "", "diskSize must be a number"},
	} {
		faults := r.driver.Validate(r.kind, kindtest.JSON(tc.arguments))
		if tc.want == "" && len(faults) == 0 {
			continue
		}
		if len(faults) != 1 || tc.want == "" {
			r.Errorf("%s: got %v", reason, faults)
			continue
		}
		text := faults.Err().Error()
		if faults[0].Field != tc.field || !strings.Contains(text, tc.want) || strings.Contains(text, "disk_size") || strings.Contains(text, "sesame") {
			r.Errorf("%s: got %q for the field %q", reason, text, faults[0].Field)
		}
	}
}

func readMissing(r rig) {
	if o, err := r.tryRead(whole); o.Exists || err != nil {
		r.Errorf("got %+v and %v", o, err)
	}
}

func readPresent(r rig) {
	r.cloud.put(stored())
	o, err := r.tryRead(`{"password": "hunter2", "purge": false, "disk_size": 9}`)
	want := kindtest.JSON(`{"id": "/widgets/one", "name": "one", "disk_size": 2, "enabled": true, "tags": {"team": "a"}, "serial": "serial-one",
		"network": {"mode": "open", "address": "10.0.0.1"}, "password": "hunter2", "purge": false,
		"rule": [{"port": 80, "active": true, "label": "port-80"}, {"port": 443, "active": true, "label": "port-443"}]}`)
	if d := cmp.Diff(kindtest.Sorted(r.kind.Fields, want), kindtest.Sorted(r.kind.Fields, o.State.Values)); d != "" || !o.Exists || o.ID != id || err != nil {
		r.Errorf("got the ID %q and %v:\n%s", o.ID, err, d)
	}
}

func readFailing(r rig) {
	r.cloud.put(stored())
	r.cloud.fail(http.MethodGet, http.StatusForbidden)
	if _, err := r.tryRead(whole); err == nil || !strings.Contains(err.Error(), "not today") {
		r.Errorf("a refusal gives %v", err)
	}
	r.cloud.fail(http.MethodGet, http.StatusServiceUnavailable)
	if _, err := r.tryRead(whole); err == nil || failure.From(err).Reason != failure.AzureUnavailable {
		r.Errorf("an outage gives %+v", failure.From(err))
	}
}

func climbingID(r rig) {
	const climbing = "/widgets/../other"
	_, err := r.conn.Read(r.Context(), driver.Target{Kind: r.kind, ID: climbing}, driver.State{Values: values.Block{"id": climbing}})
	if err == nil || failure.From(err).Reason != failure.InvalidSpec {
		r.Errorf("got %v", err)
	}
}

func planOnly(r rig) {
	r.plan(driver.State{}, whole)
	r.cloud.put(stored())
	state := r.read(whole)
	r.plan(state, with(`2`, `3`))
	r.conn.Delete(r.target(nil), state)
	if written := r.cloud.written(); written != nil {
		r.Errorf("it has sent %q", written)
	}
}

func life(r rig) {
	created := r.create(whole)
	if created.Err != nil || created.ID != id || !created.Wrote || values.String(created.Values, "network.address") != "10.0.0.1" {
		r.Fatalf("the create gives %+v", created)
	}
	r.cloudHas(stored())

	plan := r.plan(r.read(whole), with(`2, "tags": {"team": "a"}`, `3, "tags": {"team": "b"}`))
	if values.Format(plan.Before) != `{"disk_size":2,"tags":{"team":"a"}}` || values.Format(plan.After) != `{"disk_size":3,"tags":{"team":"b"}}` || len(plan.Replacing) > 0 {
		r.Errorf("it plans %v to %v, replacing for %q", plan.Before, plan.After, plan.Replacing)
	}
	if updated := r.apply(plan.Write); updated.Err != nil || updated.ID != id || !updated.Wrote || updated.Values["disk_size"] != 3.0 {
		r.Fatalf("the update gives %+v", updated)
	}
	want := stored()
	want.Size, want.Tags["team"] = new(int64(3)), "b"
	r.cloudHas(want)

	if deleted := r.apply(r.conn.Delete(r.target(nil), r.read(whole))); deleted.Err != nil || !deleted.Wrote {
		r.Fatalf("the delete gives %+v", deleted)
	}
	if _, exists := r.cloud.get(name); exists || !slices.Equal(r.cloud.written(), []string{"PUT", "PUT", "DELETE"}) {
		r.Errorf("it exists: %t, after %q", exists, r.cloud.written())
	}
}

func unchanged(r rig) {
	r.cloud.put(stored())
	if plan := r.plan(r.read(`{"purge": true}`), with(`{"port": 80}, {"port": 443}`, `{"port": 443}, {"port": 80}`)); len(plan.Before)+len(plan.After)+len(plan.Replacing) > 0 {
		r.Errorf("it plans %v to %v, replacing for %q", plan.Before, plan.After, plan.Replacing)
	}
}

func neverReadBack(r rig) {
	r.cloud.put(stored())
	state := r.read(`{}`)
	if plan := r.plan(state, whole); len(plan.After) > 0 {
		r.Errorf("unset, it changes %v", plan.After)
	}
	if plan := r.plan(state, with(`2`, `3`)); !slices.Equal(slices.Collect(maps.Keys(plan.After)), []string{"disk_size"}) {
		r.Errorf("with another change, it changes %v", plan.After)
	}
	if plan := r.plan(r.read(`{"purge": true}`), with(`2`, `2, "purge": false`)); values.Format(plan.After) != `{"purge":false}` {
		r.Errorf("set anew, it changes %v", plan.After)
	}
}

func replacement(r rig) {
	for path, config := range map[string]string{"name": with(`"one"`, `"two"`), "network.mode": with(`"open"`, `"closed"`)} {
		r.cloud.put(stored())
		plan := r.plan(r.read(whole), config)
		if !slices.Equal(plan.Replacing, []string{path}) || len(plan.After) != 1 {
			r.Errorf("a change of %s replaces for %q, and changes %v", path, plan.Replacing, plan.After)
		}
		r.apply(plan.Write)
		if _, exists := r.cloud.get(name); !exists || slices.Contains(r.cloud.written(), http.MethodDelete) {
			r.Errorf("for %s, its write has sent %q", path, r.cloud.written())
		}
	}
}

func refusedCreate(r rig) {
	r.cloud.fail(http.MethodPut, http.StatusBadRequest)
	if result := r.create(whole); result.Err == nil || !strings.Contains(result.Err.Error(), "not today") || result.Wrote || result.ID != "" {
		r.Errorf("got %+v", result)
	}
}

func unansweredCreate(r rig) {
	for _, status := range []int{http.StatusGatewayTimeout, hangUp} {
		r.cloud.fail(http.MethodPut, status)
		if result := r.create(whole); result.Err == nil || failure.From(result.Err).Reason != failure.AzureUnavailable || !result.Wrote {
			r.Errorf("after %d: got %+v", status, result)
		}
	}
}

func halfFinishedCreate(r rig) {
	r.cloud.fail(http.MethodGet, http.StatusForbidden)
	if result := r.create(whole); result.Err == nil || !result.Wrote || result.ID != id {
		r.Errorf("got %+v", result)
	}
}

func refusedChange(r rig) {
	r.cloud.put(stored())
	r.cloud.fail(http.MethodPut, http.StatusConflict)
	r.cloud.fail(http.MethodDelete, http.StatusConflict)
	state := r.read(whole)
	for action, w := range map[string]driver.Write{"update": r.plan(state, with(`2`, `3`)).Write, "delete": r.conn.Delete(r.target(nil), state)} {
		if result := r.apply(w); result.Err == nil || !strings.Contains(result.Err.Error(), "not today") || result.Values != nil {
			r.Errorf("the %s gives %+v", action, result)
		}
	}
}

func secretsInErrors(r rig) {
	config := with(`2`, `2, "password": `+values.Format(weakPassword))
	created := r.create(config)
	r.cloud.put(stored())
	for _, err := range []error{created.Err, r.apply(r.plan(r.read(whole), config).Write).Err} {
		if err == nil || !strings.Contains(err.Error(), "too weak") || strings.Contains(err.Error(), "word-123") {
			r.Errorf("got %v", err)
		}
	}
}

// unsetStaysOff goes through the reconciler's rules, which must hold off the defaults that a plugin does not tell.
func unsetStaysOff(r rig) {
	for reason, spec := range map[string]string{
		"the set is unset": `{"name": "one", "disk_size": 3}`,
		"the set is set":   with(`2`, `3`),
		"the set grows":    strings.Replace(with(`2`, `3`), `{"port": 443}`, `{"port": 443}, {"port": 8080}`, 1),
	} {
		want := stored()
		want.Enabled, want.Rules[0].Active = false, false
		r.cloud.put(want)
		state, intent := r.read(`{}`), diff.Intent{Kind: r.kind, Spec: kindtest.JSON(spec)}
		merged := intent.Merge(state.Values)
		plan, err := r.conn.Plan(r.Context(), driver.Proposal{Target: r.target(intent.Spec), Prior: state, Config: merged.Config, Configured: intent.Configured(merged)})
		if err != nil {
			r.Fatalf("%s: %v", reason, err)
		}
		if result := r.apply(plan.Write); result.Err != nil {
			r.Fatalf("%s: %v", reason, result.Err)
		}
		if want.Size = new(int64(3)); strings.Contains(spec, "8080") {
			want.Rules = append(want.Rules, rule{Port: 8080, Active: true, Label: "port-8080"})
		}
		r.Log(reason)
		r.cloudHas(want)
	}
}
