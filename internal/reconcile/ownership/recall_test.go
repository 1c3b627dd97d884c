package ownership_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

const thing = "/subscriptions/s/resourceGroups/g/providers/A.B/things/"

// A stored object is ns/a, with the UID u, in its second generation.
type stored struct {
	// record lacks its braces.
	name, record, annotations, metadata, spec string
	// id is the last segment of the one in the status.
	id         string
	conditions []string
}

func (s stored) parse(t *testing.T) managed.Object {
	t.Helper()
	given := func(prefix, value, suffix string) string {
		if value == "" {
			return ""
		}
		return prefix + value + suffix
	}
	return parse(t, `metadata: {namespace: ns, name: a, uid: u, generation: 2, creationTimestamp: "2026-01-01T00:00:00Z", annotations: {`+
		given("crossplane.io/external-name: ", s.name, ", ")+given("azure.upbound.io/record: '{", s.record, "}', ")+s.annotations+"}, "+s.metadata+
		"}, spec: {"+s.spec+"}, status: {"+given("atProvider: {id: "+thing, s.id, "}, ")+"conditions: ["+strings.Join(s.conditions, ", ")+"]}")
}

func TestRecall(t *testing.T) {
	const (
		v2        = `"v":2,"object":"ns/a","uid":"u","name":"a","id":"` + thing + `a"`
		v1        = `"v":1,"object":"ns/a","name":"a","id":"` + thing + `a"`
		finalized = "finalizers: [" + managed.Finalizer + "]"
		created   = `crossplane.io/external-create-pending: "2025-01-01T00:00:00Z", crossplane.io/external-create-succeeded: "2025-01-01T00:00:01Z"`
		applied   = `managedFields: [{operation: Apply, fieldsV1: {"f:metadata": {"f:annotations": {"f:crossplane.io/external-name": {}}}}}]`
		observes  = "managementPolicies: [Observe]"
		ready     = `{type: Ready, status: "True", reason: Available}`
		synced    = `{type: Synced, status: "True", reason: ReconcileSuccess, observedGeneration: 2}`
		outdated  = `{type: Synced, status: "True", reason: ReconcileSuccess, observedGeneration: 1}`
		failing   = `{type: Synced, status: "False", reason: ReconcileError, observedGeneration: 2}`
		cutOff    = `{type: Synced, status: "False", reason: ReconcileError, message: "connect failed: forbidden"}`
	)
	async := func(reason string) string {
		return `{type: LastAsyncOperation, status: "False", reason: ` + reason + `}`
	}
	shown := func(reason string) string { return `{type: Ownership, status: "True", reason: ` + reason + `}` }
	for reason, c := range map[string]struct {
		stored
		tenure record.Tenure
		// is lists what else holds.
		is string
	}{
		"a new object's name is its user's":      {stored{name: "a"}, seen, ""},
		"a record counts for its own object":     {stored{name: "a", record: v2 + `,"tenure":"owned","filled":true`}, owned, "filled"},
		"and puts a removed name back":           {stored{record: v2 + `,"tenure":"owned","filled":true`}, owned, "filled"},
		"a changed name is about another":        {stored{name: "b", record: v2 + `,"tenure":"owned","filled":true`}, seen, "repointed"},
		"a filled name that the user applies":    {stored{name: "a", record: v2 + `,"tenure":"matched","filled":true`, metadata: applied}, matched, ""},
		"a restored copy must prove itself":      {stored{name: "a", record: strings.Replace(v2, `"u"`, `"old"`, 1) + `,"tenure":"owned"`}, owned, "restored"},
		"a copy under another name owns nothing": {stored{name: "a", record: strings.Replace(v2, "ns/a", "ns/z", 1) + `,"tenure":"owned","filled":true`, annotations: created, metadata: finalized}, seen, "filled"},

		"a name that is applied with a restored record is not the user's": {stored{name: "a", record: strings.Replace(v2, `"u"`, `"old"`, 1) + `,"tenure":"matched","filled":true`, metadata: applied}, matched, "copied filled restored"},
		"nor with another object's":                                       {stored{name: "a", record: strings.Replace(v2, "ns/a", "ns/z", 1) + `,"filled":true`, metadata: applied}, seen, "copied filled"},
		"nor once the record has been rewritten":                          {stored{name: "a", record: v2 + `,"tenure":"matched","filled":true,"copied":true`, metadata: applied}, matched, "copied filled"},
		"which is forgotten when none applies it":                         {stored{name: "a", record: v2 + `,"tenure":"matched","filled":true,"copied":true`}, matched, "filled"},

		"format 1 owns what was in order":         {stored{name: "a", record: v1 + `,"set":["note"]`, conditions: []string{failing}}, owned, "filled migrated"},
		"what it began to create":                 {stored{name: "a", record: v1 + `,"creating":true`, conditions: []string{failing}}, owned, "filled migrated"},
		"and what is in sync while it may create": {stored{name: "a", record: v1, spec: "managementPolicies: [Observe, Create]", conditions: []string{synced}}, owned, "filled migrated"},
		"not what it was refused":                 {stored{name: "a", record: v1, conditions: []string{failing}}, seen, "filled migrated"},
		"nor what it observes":                    {stored{name: "a", record: v1, spec: observes, conditions: []string{synced}}, seen, "filled migrated"},
		"or observed until just now":              {stored{name: "a", record: v1, conditions: []string{outdated}}, seen, "filled migrated"},
		"its name may be known as the user's":     {stored{name: "a", record: v1, metadata: applied, conditions: []string{failing}}, seen, "migrated"},
		"without a status it was restored":        {stored{name: "a", record: v1 + `,"set":["note"]`}, owned, "filled restored"},

		"the reference owns what it created":   {stored{name: "a", id: "a", annotations: created, metadata: finalized, spec: observes, conditions: []string{failing}}, owned, "filled inherited migrated"},
		"unless that was refused":              {stored{name: "a", annotations: created, metadata: finalized, conditions: []string{failing, async("AsyncCreateFailure")}}, seen, "filled migrated"},
		"or the annotations came with a copy":  {stored{name: "a", annotations: created, metadata: finalized}, seen, "filled migrated"},
		"it owns what was in sync":             {stored{name: "b", id: "b", metadata: finalized, conditions: []string{ready, synced}}, owned, "inherited migrated"},
		"until it lost its configuration":      {stored{name: "b", id: "b", metadata: finalized, conditions: []string{ready, cutOff}}, owned, "inherited migrated"},
		"not what it could never update":       {stored{name: "a", id: "a", metadata: finalized, conditions: []string{ready, cutOff, async("AsyncUpdateFailure")}}, seen, "filled inherited migrated"},
		"nor what it only observed":            {stored{name: "b", id: "b", metadata: finalized, spec: observes, conditions: []string{ready, synced}}, seen, "inherited migrated"},
		"nor what it has just been pointed at": {stored{name: "b", id: "a", annotations: created, metadata: finalized, conditions: []string{ready, synced}}, seen, "migrated repointed"},

		"after a replace the status has the tenure": {stored{id: "b", conditions: []string{shown("Owned"), failing}}, owned, "filled migrated"},
		"and no better one":                         {stored{id: "a", conditions: []string{shown("Matched"), ready, synced}}, matched, "filled migrated"},
	} {
		o := c.parse(t)
		m, err := ownership.Recall(kindtest.Sample(), o, o.Policy(true))
		is := map[string]bool{"copied": m.Copied, "filled": m.Filled, "inherited": m.Inherited, "migrated": m.Migrated, "repointed": m.Former != nil, "restored": m.Restored}
		maps.DeleteFunc(is, func(_ string, holds bool) bool { return !holds })
		if got := strings.Join(slices.Sorted(maps.Keys(is)), " "); err != nil || m.Tenure != c.tenure || got != c.is {
			t.Errorf("%s: got %q and %q, %v", reason, m.Tenure, got, err)
		}
		if m.Tenure != seen && thing+m.Name != m.ID {
			t.Errorf("%s: the name %q is not that of %s", reason, m.Name, m.ID)
		}
	}
}

func TestWhatTheReferenceCopiedIsLate(t *testing.T) {
	k := kindtest.Sample(declare.OutsideRef("dns_name", "storage", "Account"))
	o := stored{
		name: "a", id: "a", spec: `forProvider: {note: mine, tier: Hot, dnsName: resolved, dnsNameRef: {name: x}, network: {defaultAction: Deny}}`,
		metadata: `finalizers: [` + managed.Finalizer + `], managedFields: [{operation: Update, fieldsV1: {"f:spec": {"f:forProvider": {"f:note": {}, "f:dnsNameRef": {}}}}}]`,
	}.parse(t)
	m, err := ownership.Recall(k, o, o.Policy(true))
	if got := slices.Sorted(maps.Keys(m.Late)); err != nil || !slices.Equal(got, []string{"network.default_action", "tier"}) {
		t.Fatalf("got %q, %v", got, err)
	}

	o.SetAnnotations(map[string]string{"kubectl.kubernetes.io/last-applied-configuration": `{"spec": {"forProvider": {"tier": "Hot"}}}`})
	still := ownership.StillLate(k, o, m.Late, kindtest.JSON(`{"tier": "Hot", "network": {"default_action": "Deny"}}`))
	if got := slices.Sorted(maps.Keys(still)); !slices.Equal(got, []string{"network.default_action"}) {
		t.Errorf("once the user applies the tier, the late values are %q", got)
	}
}
