package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/cloud"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/facts"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/providers"
)

func estates(t *testing.T) []facts.Recording {
	t.Helper()
	recordings, err := facts.Load(filepath.Join(recordingsDir(t), "estates"))
	if err != nil {
		t.Fatal(err)
	}
	return recordings
}

func encode(t *testing.T, f facts.Facts) []byte {
	t.Helper()
	data, err := f.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFactsAreCurrent(t *testing.T) {
	if !bytes.Equal(encode(t, facts.Derive(estates(t))), encode(t, facts.Committed())) {
		t.Error("the committed facts are not those that the recordings give: run `make facts`")
	}
}

func TestFactsHoldNothingOfARecording(t *testing.T) {
	data := strings.ToLower(string(encode(t, facts.Committed())))
	particular := regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}|[0-9a-f]{16}|\d+\.\d+\.\d+\.\d+|\d{4}-\d\d-\d\dt|\w@\w|\.(com|net|io)\b|asotest|sample[^d]`)
	if found := particular.FindAllString(data, -1); found != nil {
		t.Errorf("the facts hold %q", found)
	}
	for _, recording := range estates(t) {
		for _, r := range recording.Resources {
			if name := strings.ToLower(arm.ParseID(r.ID).Top().Name); strings.Contains(data, `"`+name+`"`) {
				t.Errorf("the facts hold the name %q", name)
			}
		}
	}
}

// TestNearness writes each recorded body and compares the read with Azure's.
// Facts must also help with recordings that they were not derived from.
func TestNearness(t *testing.T) {
	const folds = 5
	recordings := estates(t)
	var without, with, unseen nearness
	for fold := range folds {
		var taught, tested []facts.Recording
		for i, r := range recordings {
			if i%folds == fold {
				tested = append(tested, r)
			} else {
				taught = append(taught, r)
			}
		}
		others := facts.Derive(taught)
		for _, r := range tested {
			without.add(t, nil, r)
			with.add(t, facts.Committed(), r)
			unseen.add(t, others, r)
		}
	}
	t.Logf("written rules alone:            %v", without)
	t.Logf("with the facts:                 %v", with)
	t.Logf("with facts of other recordings: %v", unseen)
	if with.resources != without.resources {
		t.Errorf("the simulator takes %d recorded writes with the facts, and %d without", with.resources, without.resources)
	}
	if with.share() < 0.8 || unseen.share() <= without.share() {
		t.Error("the facts must bring 80% of the recorded values, and help with other recordings")
	}
	if with.different > without.different || with.extra > without.extra {
		t.Error("the facts add values that Azure didn't return")
	}
}

// nearness counts the values in recorded reads, null aside, by what the simulator's read has in their place.
type nearness struct {
	resources, refused       int
	same, different, missing int
	// extra counts the values that only the simulator has.
	extra int
}

func (n nearness) share() float64 { return float64(n.same) / float64(n.same+n.different+n.missing) }

func (n nearness) String() string {
	return fmt.Sprintf("%.1f%% of the values are Azure's (%d same, %d different, %d missing, %d extra) in %d resources; %d writes were refused",
		100*n.share(), n.same, n.different, n.missing, n.extra, n.resources, n.refused)
}

// add writes a recording's resources, again and again while some wait for others, and then reads them.
func (n *nearness) add(t *testing.T, f facts.Facts, recording facts.Recording) {
	t.Helper()
	m := facts.NewManager(f, arm.Options{}, providers.All()...)
	defer m.Close()
	public, _ := cloud.Lookup("management.azure.com")
	request := func(method string, r facts.Resource) *arm.Request {
		return &arm.Request{
			Method: method, Host: public.Management, Cloud: public, ID: arm.ParseID(r.ID), Input: r.Written,
			Query: url.Values{"api-version": {r.APIVersion}}, Caller: arm.Caller{TenantID: zeroID, ObjectID: zeroID},
		}
	}
	stored := map[int]bool{}
	for before := -1; len(stored) > before; {
		before = len(stored)
		m.With(func(s *arm.Store) {
			for i, r := range recording.Resources {
				if !stored[i] && s.Apply(request(http.MethodPut, r)) == nil {
					stored[i] = true
				}
			}
		})
	}
	n.resources, n.refused = n.resources+len(stored), n.refused+len(recording.Resources)-len(stored)
	for i := range stored {
		r := recording.Resources[i]
		var got arm.Object
		if err := json.Unmarshal(m.Serve(request(http.MethodGet, r)).Body, &got); err != nil {
			t.Fatalf("cannot read %s: %v", r.ID, err)
		}
		n.compare("", map[string]any(r.Read), map[string]any(got))
	}
}

// madeUp matches the values that need only be there: GUIDs, times, entity tags, addresses, hosts and masked secrets.
var madeUp = regexp.MustCompile(`(?i)^(W/)?"?[0-9a-f]{8}-[0-9a-f-]{27}"?$|^"?\d{4}-\d\d-\d\dT|^"0x|^[\d.]{7,15}$|\.(com|net|io|ms)\b|\{[A-Z]+\}`)

func (n *nearness) compare(path string, want, got any) {
	wantObject, _ := want.(map[string]any)
	gotObject, _ := got.(map[string]any)
	wantList, _ := want.([]any)
	gotList, _ := got.([]any)
	wantText, _ := want.(string)
	gotText, _ := got.(string)
	switch {
	case uninformative.MatchString(strings.TrimPrefix(path, ".")), want == nil && got == nil:
	case len(wantObject)+len(gotObject) > 0:
		keys := arm.Object(wantObject).Clone()
		keys.Fill(gotObject)
		for key := range keys {
			n.compare(path+"."+key, wantObject[key], gotObject[key])
		}
	case len(wantList)+len(gotList) > 0:
		for i, v := range wantList {
			n.compare(path+".*", v, counterpart(v, i, gotList))
		}
		for _, v := range gotList[min(len(wantList), len(gotList)):] {
			n.compare(path+".*", nil, v)
		}
	case want == nil:
		n.extra++
	case got == nil:
		n.missing++
	case reflect.DeepEqual(want, got), gotText != "" && madeUp.MatchString(wantText):
		n.same++
	default:
		n.different++
	}
}
