package trial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// patience is how long a life may get no further. A new grant can take ten minutes to apply.
const patience = 15 * time.Minute

// live runs an example in a sandbox of its own. When it returns, no provider is left to
// make again what the clean-up deletes.
func (r *Run) live(ctx context.Context, e example, logs string) (err error) {
	for _, pair := range e.renamed {
		fmt.Fprintf(r.out, "      %s is %s\n", pair[0], pair[1])
	}
	box, err := lifecycle.StartSandbox(ctx, e.objects, sandbox.Options{Cloud: r.cloud, WithoutCRDs: lifecycle.UnusedCRDs(func(kind schema.GroupKind) bool {
		return slices.ContainsFunc(e.objects, func(o manifest.Object) bool { return o.GroupVersionKind().GroupKind() == kind })
	})})
	if err != nil {
		return err
	}
	members := sandbox.MembersOf(manifest.Unstructured(e.objects))
	defer func() { err = errors.Join(err, keepLogs(box, members, logs), box.Close()) }()

	target := lifecycle.Sandbox(box)
	target.Timeout, target.Patience = r.opts.Limit, patience
	var restarting sync.Mutex
	restart := target.Restart
	target.Restart = func(ctx context.Context, members []string) error {
		restarting.Lock()
		defer restarting.Unlock()
		return restart(ctx, members)
	}
	// No kubelet starts a provider again, and the resources would be paid for while the life waits.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go wait.UntilWithContext(ctx, func(context.Context) {
		restarting.Lock()
		defer restarting.Unlock()
		for _, member := range members {
			if !box.Provider(member).Running() {
				cancel(fmt.Errorf("the provider of %s has ended; its log is in %s", member, logs))
			}
		}
	}, time.Second)
	return lifecycle.Run(ctx, target, e.objects, r.out)
}

func keepLogs(box *sandbox.Sandbox, members []string, dir string) error {
	err := os.MkdirAll(dir, 0o700)
	for _, member := range members {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, member+".log"), []byte(box.Provider(member).Log()), 0o600)
		}
	}
	return err
}
