package crash

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/go-logr/logr"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/managed"
)

// The pause between tries to store an annotation doubles from the first to the last.
const (
	firstPause = 250 * time.Millisecond
	lastPause  = time.Minute
)

// A File takes the runtime's report if this process crashes, and holds those of earlier
// ones until their culprits have the annotation. It is safe for concurrent use.
type File struct {
	file *os.File
	kube client.Client
	log  logr.Logger

	culprits []culprit
	mu       sync.Mutex
	// marked has the resource version at which a culprit got its annotation, or "" if it is gone.
	marked map[types.UID]string
}

// Open reads the reports at a path, and has the runtime add its own there. A process opens
// at most one File. The client must read past any cache.
func Open(path string, kube client.Client, log logr.Logger) (*File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	f := &File{file: file, kube: kube, log: log, marked: map[types.UID]string{}}
	if err := f.load(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return f, nil
}

func (f *File) load() error {
	if info, err := f.file.Stat(); err != nil || !info.Mode().IsRegular() {
		return errors.Join(err, fmt.Errorf("%s is not a regular file", f.file.Name()))
	}
	reports, err := io.ReadAll(f.file)
	if err != nil {
		return err
	}
	if f.culprits = culpritsIn(string(reports)); len(reports) > 0 && len(f.culprits) == 0 {
		f.log.Info("The last process crashed, and no object is to blame")
	}
	debug.SetTraceback("single") // It overrides only GOTRACEBACK=none.
	labelled := strings.TrimPrefix(os.Getenv("GODEBUG")+",tracebacklabels=1", ",")
	return errors.Join(f.keep(f.culprits), os.Setenv("GODEBUG", labelled), debug.SetCrashOutput(f.file, debug.CrashOptions{}))
}

// keep leaves only some culprits' reports in the file.
func (f *File) keep(culprits []culprit) error {
	if err := f.file.Truncate(0); err != nil {
		return err
	}
	_, err := f.file.WriteString(reportsOf(culprits))
	return err
}

// NeedLeaderElection is false: the replica that has crashed may not lead again, and no other has its report.
func (*File) NeedLeaderElection() bool { return false }

// Start annotates the culprits. Once ctx has ended, no object is blamed for a crash. A
// manager ends it before the controllers', whose calls may panic at being cancelled.
func (f *File) Start(ctx context.Context) error {
	left := slices.Clone(f.culprits)
	for pause := firstPause; len(left) > 0 && ctx.Err() == nil; pause = min(2*pause, lastPause) {
		before := len(left)
		if left = slices.DeleteFunc(left, func(c culprit) bool { return f.mark(ctx, c) }); len(left) < before {
			if err := f.keep(left); err != nil {
				f.log.Error(err, "Cannot clear the crash file")
			}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	<-ctx.Done()
	return errors.Join(debug.SetCrashOutput(nil, debug.CrashOptions{}), f.file.Close())
}

// mark reports whether a culprit has its annotation now, or is gone.
func (f *File) mark(ctx context.Context, c culprit) bool {
	version, err := f.annotate(ctx, c)
	if err != nil {
		f.log.Error(err, "Cannot annotate the object that crashed the provider. It is set aside for as long as this pod lives",
			"kind", c.gvk.GroupKind().String(), "namespace", c.key.Namespace, "name", c.key.Name)
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.marked[c.uid] = version
	return true
}

func (f *File) annotate(ctx context.Context, c culprit) (version string, err error) {
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(c.gvk)
	if err := f.kube.Get(ctx, c.key, o); client.IgnoreNotFound(err) != nil && !apimeta.IsNoMatchError(err) {
		return "", err
	}
	if o.GetUID() != c.uid {
		return "", nil
	}
	patch := client.MergeFromWithOptions(o.DeepCopy(), client.MergeFromWithOptimisticLock{})
	meta.AddAnnotations(o, map[string]string{managed.SetAside: c.cause})
	err = f.kube.Patch(ctx, o, patch)
	return o.GetResourceVersion(), err
}

// unmarked returns the cause of a culprit that is given in a version from before its annotation.
func (f *File) unmarked(o managed.Object) (cause string, found bool) {
	if f == nil {
		return "", false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if order, err := resourceversion.CompareResourceVersion(o.GetResourceVersion(), f.marked[o.GetUID()]); err == nil && order >= 0 {
		return "", false
	}
	for _, c := range slices.Backward(f.culprits) {
		if c.uid == o.GetUID() {
			return c.cause, true
		}
	}
	return "", false
}
