package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// providerLabel is where Crossplane puts a Provider's name on its pods.
const providerLabel = "pkg.crossplane.io/provider"

// restartPods deletes the pods of the Providers whose names end in a member's
// package name, and waits until others are ready in their place.
func restartPods(ctx context.Context, kube client.Client, members []string) error {
	old, err := providerPods(ctx, kube, members)
	if err != nil {
		return err
	}
	if len(old) == 0 {
		return skipError("no pod's label " + providerLabel + " ends in the name of one of their packages")
	}
	for _, pod := range old {
		if err := kube.Delete(ctx, &pod); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("cannot delete the pod %s: %w", pod.Name, err)
		}
	}
	err = wait.PollUntilContextTimeout(ctx, time.Second, 10*time.Minute, true, func(ctx context.Context) (bool, error) {
		pods, err := providerPods(ctx, kube, members)
		return len(pods) >= len(old) && !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return !serving(pod) }), err
	})
	if err != nil {
		return fmt.Errorf("the pods were deleted, but no others became ready: %w", err)
	}
	return nil
}

func providerPods(ctx context.Context, kube client.Reader, members []string) ([]corev1.Pod, error) {
	var pods corev1.PodList
	if err := kube.List(ctx, &pods, client.HasLabels{providerLabel}); err != nil {
		return nil, fmt.Errorf("cannot list the providers' pods: %w", err)
	}
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		ended := pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
		return ended || !slices.ContainsFunc(members, func(member string) bool {
			return strings.HasSuffix(pod.Labels[providerLabel], family.Package(member))
		})
	}), nil
}

func serving(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
