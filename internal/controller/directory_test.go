package controller

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
)

// An apiList is a cluster's discovery.
type apiList struct {
	discovery.ServerResourcesInterface

	// kinds have the form "<apiVersion> <kind>".
	kinds []string
	err   error
	asked int
}

func serving(kinds ...string) *apiList { return &apiList{kinds: kinds} }

func (a *apiList) ServerGroupsAndResources() (_ []*metav1.APIGroup, lists []*metav1.APIResourceList, _ error) {
	a.asked++
	for _, text := range a.kinds {
		apiVersion, name, _ := strings.Cut(text, " ")
		lists = append(lists, &metav1.APIResourceList{GroupVersion: apiVersion, APIResources: []metav1.APIResource{{Kind: name}}})
	}
	return nil, lists, a.err
}

func TestDirectory(t *testing.T) {
	broken := func(group string) error {
		return &discovery.ErrGroupDiscoveryFailed{Groups: map[schema.GroupVersion]error{{Group: group, Version: "v1"}: errors.New("broken")}}
	}
	for name, c := range map[string]struct {
		namespaced bool
		err        error
		want       string
	}{
		"the newest version of each group of ours": {want: "[a.azure.upbound.io/v1beta2, Kind=Account b.azure.upbound.io/v1beta1, Kind=Account] <nil>"},
		"only the scope that is asked for":         {namespaced: true, want: "[a.azure.m.upbound.io/v1beta1, Kind=Account] <nil>"},
		"another's broken API is passed over":      {namespaced: true, err: broken("metrics.k8s.io"), want: "[a.azure.m.upbound.io/v1beta1, Kind=Account] <nil>"},
		"one of ours could hide a namesake":        {err: broken("c.azure.upbound.io"), want: "[] cannot list the cluster's kinds: broken"},
		"a failure is no absence":                  {err: errors.New("timeout"), want: "[] cannot list the cluster's kinds: timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			api := serving("b.azure.upbound.io/v1beta1 Account", "a.azure.upbound.io/v1beta2 Account", "a.azure.upbound.io/v1beta1 Account",
				"a.azure.m.upbound.io/v1beta1 Account", "a.aws.upbound.io/v1 Account", "a.azure.upbound.io/v1beta1 Other")
			api.err = c.err
			if got := fmt.Sprint((&directory{served: api}).named("Account", c.namespaced)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestDirectoryAsksSeldom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := serving()
		d := &directory{served: api}
		older := schema.FromAPIVersionAndKind("a.azure.upbound.io/v1beta1", "Account")
		want := func(after time.Duration, version string, asked int) {
			t.Helper()
			time.Sleep(after)
			if got := d.stored(older).Version; got != version || api.asked != asked {
				t.Errorf("got %s after %d requests, want %s after %d", got, api.asked, version, asked)
			}
		}
		want(0, "v1beta1", 1)
		api.kinds = []string{"a.azure.upbound.io/v1beta2 Account"}
		want(time.Second, "v1beta1", 1)
		want(discoveryPeriod, "v1beta2", 2)
		want(discoveryPeriod, "v1beta2", 2)
		want(directoryLife, "v1beta2", 3)
	})
}
