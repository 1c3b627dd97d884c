package controller

import (
	"context"
	"fmt"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
)

const changeLogTimeout = 10 * time.Second

var changeLogTypes = map[judge.Action]changelogs.OperationType{
	judge.Create: changelogs.OperationType_OPERATION_TYPE_CREATE,
	judge.Update: changelogs.OperationType_OPERATION_TYPE_UPDATE,
	judge.Delete: changelogs.OperationType_OPERATION_TYPE_DELETE,
}

// A ChangeLog tells Crossplane's change log sidecar of every operation.
type ChangeLog struct {
	client   changelogs.ChangeLogServiceClient
	provider string
}

// NewChangeLog returns the ChangeLog of a provider, named as "name:version". The
// socket need not exist yet.
func NewChangeLog(socket, provider string) (*ChangeLog, error) {
	connection, err := grpc.NewClient("unix:"+socket, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return nil, fmt.Errorf("cannot use the change log socket %q: %w", socket, err)
	}
	return &ChangeLog{client: changelogs.NewChangeLogServiceClient(connection), provider: provider}, nil
}

func (l *ChangeLog) send(ctx context.Context, a *reconcile.Assessment, cause error) error {
	if l == nil {
		return nil
	}
	snapshot, err := structpb.NewStruct(withoutCredentials(a.Case.Kind, a.Case.Object).Object)
	if err != nil {
		return err
	}
	entry := &changelogs.ChangeLogEntry{
		Timestamp: timestamppb.Now(), Provider: l.provider, Operation: changeLogTypes[a.Action], Snapshot: snapshot,
		ApiVersion: a.Case.Object.GetAPIVersion(), Kind: a.Case.Object.GetKind(), Name: a.Case.Object.GetName(), ExternalName: a.Record.Name,
	}
	if cause != nil {
		entry.ErrorMessage = new(cause.Error())
	}
	ctx, cancel := context.WithTimeout(ctx, changeLogTimeout)
	defer cancel()
	_, err = l.client.SendChangeLog(ctx, &changelogs.SendChangeLogRequest{Entry: entry}, grpc.WaitForReady(true))
	return err
}

// withoutCredentials returns a copy of an object that is fit for a log.
func withoutCredentials(k *kind.Kind, o managed.Object) managed.Object {
	o = o.Copy()
	meta.RemoveAnnotations(o, corev1.LastAppliedConfigAnnotation)
	for _, path := range []string{kind.ForProvider, "spec.initProvider", "status.atProvider"} {
		if section, ok := values.Get(o.Object, path).(map[string]any); ok {
			values.Set(o.Object, path, k.WithoutCredentials(section))
		}
	}
	return o
}
