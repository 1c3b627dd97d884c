package conversion_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const group = "storage.azure.upbound.io/"

func post(body string) *httptest.ResponseRecorder {
	filter := &kind.Field{JSON: "filter", Single: true, Fields: kind.Fields{}}
	account := &kind.Kind{
		Entry: kind.Entry{Member: "storage", Name: "Account", TwoVersions: true},
		Fields: kind.Fields{
			{JSON: "policy", Single: true, Fields: kind.Fields{filter}},
			{JSON: "rule", Fields: kind.Fields{filter}},
			{JSON: "tags"},
		},
	}
	reply := httptest.NewRecorder()
	conversion.Handler([]*kind.Kind{account}).ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/convert", strings.NewReader(body)))
	return reply
}

func parse(t *testing.T, text string) map[string]any {
	t.Helper()
	var object map[string]any
	if err := yaml.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func account(t *testing.T, version, text string) map[string]any {
	t.Helper()
	return parse(t, fmt.Sprintf("{kind: Account, apiVersion: %s, %s}", group+version, text))
}

func review(t *testing.T, object map[string]any, to string) *extv1.ConversionResponse {
	t.Helper()
	reply := post(fmt.Sprintf(`{"request": {"uid": "7", "desiredAPIVersion": %q, "objects": [%s]}}`, to, values.Format(object)))
	var answer extv1.ConversionReview
	if err := json.Unmarshal(reply.Body.Bytes(), &answer); err != nil || answer.Response.UID != "7" {
		t.Fatalf("the reply is %s (%v)", reply.Body, err)
	}
	return answer.Response
}

func TestConvert(t *testing.T) {
	annotated := func(value string) string {
		return fmt.Sprintf("metadata: {annotations: {%s: '%s'}}, ", conversion.Annotation, value)
	}
	for reason, c := range map[string]struct {
		lists, objects string
		oneWay         bool
	}{
		"every section is converted, at any depth": {
			lists:   "spec: {forProvider: {policy: [{filter: [{a: 1}]}]}, initProvider: {rule: [{}, {filter: [{}]}]}}, status: {atProvider: {policy: [{}]}}",
			objects: "spec: {forProvider: {policy: {filter: {a: 1}}}, initProvider: {rule: [{}, {filter: {}}]}}, status: {atProvider: {policy: {}}}",
		},
		"a map's key is not a field, and numbers keep their digits": {
			lists:   "spec: {forProvider: {tags: {policy: [9007199254740993]}}}",
			objects: "spec: {forProvider: {tags: {policy: [9007199254740993]}}}",
		},
		"server-side apply converts objects with null where it pruned": {
			lists:   "spec: {forProvider: {policy: null, rule: [null]}, initProvider: null}",
			objects: "spec: {forProvider: {policy: null, rule: [null]}, initProvider: null}",
		},
		"an empty list is remembered": {
			lists:   "metadata: {}, spec: {forProvider: {rule: [{filter: []}]}}",
			objects: annotated(`{"spec.forProvider.rule[0].filter":[]}`) + "spec: {forProvider: {rule: [{}]}}",
		},
		"a stored list of two stays readable": {
			lists:   "metadata: {}, spec: {forProvider: {policy: [{a: 1}, {filter: [{a: 2}]}]}}",
			objects: annotated(`{"spec.forProvider.policy":[{"filter":[{"a":2}]}]}`) + "spec: {forProvider: {policy: {a: 1}}}",
		},
		"a block that was set since outranks the annotation": {
			lists:   "metadata: {}, spec: {forProvider: {policy: [{a: 1}]}}",
			objects: annotated(`{"spec.forProvider.policy":[]}`) + "spec: {forProvider: {policy: {a: 1}}}", oneWay: true,
		},
		"a block that was removed since takes its surplus along": {
			lists:   "metadata: {}, spec: {forProvider: {}}",
			objects: annotated(`{"spec.forProvider.policy":[{}]}`) + "spec: {forProvider: {}}", oneWay: true,
		},
		"a damaged annotation is dropped": {
			lists:   "metadata: {}, spec: {forProvider: {}}",
			objects: annotated(`{"spec.forProvider.policy":3}`) + "spec: {forProvider: {}}", oneWay: true,
		},
	} {
		t.Run(reason, func(t *testing.T) {
			check := func(from, want map[string]any) {
				t.Helper()
				response := review(t, from, values.String(want, "apiVersion"))
				if len(response.ConvertedObjects) != 1 {
					t.Fatalf("the conversion failed: %s", response.Result.Message)
				}
				if diff := cmp.Diff(want, parse(t, string(response.ConvertedObjects[0].Raw))); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			}
			lists, objects := account(t, kind.V1Beta1, c.lists), account(t, kind.V1Beta2, c.objects)
			check(objects, lists)
			check(objects, objects)
			if !c.oneWay {
				check(lists, objects)
			}
		})
	}
}

func TestUnknownVersionsAreRefused(t *testing.T) {
	for from, to := range map[string]string{"v1": group + kind.V1Beta2, kind.V1Beta1: group + "v1", kind.V1Beta2: "example.org/v1beta1"} {
		result := review(t, account(t, from, "metadata: {name: logs}"), to).Result
		if want := fmt.Sprintf(`Account "logs" from %s to %s`, group+from, to); result.Status != metav1.StatusFailure || !strings.Contains(result.Message, want) {
			t.Errorf("the result is %+v, want a failure that names %s", result, want)
		}
	}
}

func TestMalformedReviewsAreRefused(t *testing.T) {
	for body, want := range map[string]string{"{": "cannot read", "{}": "has no request"} {
		if reply := post(body); reply.Code != http.StatusBadRequest || !strings.Contains(reply.Body.String(), want) {
			t.Errorf("%s got %d %s, want 400 and %q", body, reply.Code, reply.Body, want)
		}
	}
}
