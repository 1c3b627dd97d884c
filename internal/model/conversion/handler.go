package conversion

import (
	"encoding/json"
	"fmt"
	"net/http"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

// Handler answers the API server's ConversionReviews for those of the kinds
// that have two versions.
func Handler(kinds []*kind.Kind) http.Handler {
	h := handler{}
	for _, k := range kinds {
		if k.TwoVersions {
			gk := k.GVK(false).GroupKind()
			h[gk.WithVersion(kind.V1Beta1)], h[gk.WithVersion(kind.V1Beta2)] = k, k
		}
	}
	return h
}

type handler map[schema.GroupVersionKind]*kind.Kind

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review extv1.ConversionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, "cannot read the ConversionReview: "+err.Error(), http.StatusBadRequest)
		return
	}
	if review.Request == nil {
		http.Error(w, "the ConversionReview has no request", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	// This fails only if the API server has gone, and it reports that itself.
	_ = json.NewEncoder(w).Encode(extv1.ConversionReview{TypeMeta: review.TypeMeta, Response: h.answer(review.Request)})
}

func (h handler) answer(request *extv1.ConversionRequest) *extv1.ConversionResponse {
	response := &extv1.ConversionResponse{UID: request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, raw := range request.Objects {
		object, err := h.convert(raw.Raw, request.DesiredAPIVersion)
		if err != nil {
			return &extv1.ConversionResponse{UID: request.UID, Result: metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}}
		}
		response.ConvertedObjects = append(response.ConvertedObjects, runtime.RawExtension{Object: object})
	}
	return response
}

func (h handler) convert(raw []byte, apiVersion string) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(raw); err != nil {
		return nil, fmt.Errorf("cannot read an object to convert: %w", err)
	}
	from := object.GroupVersionKind()
	to := schema.FromAPIVersionAndKind(apiVersion, from.Kind)
	k := h[from]
	if k == nil || h[to] != k {
		return nil, fmt.Errorf("cannot convert %s %q from %s to %s: this provider does not serve both",
			from.Kind, object.GetName(), object.GetAPIVersion(), apiVersion)
	}
	To(k, object, to.Version)
	return object, nil
}
