package controller

import (
	"context"
	"fmt"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/providerazure/provider-azure/internal/engine"
)

const changeLogTimeout = 10 * time.Second

var changeLogTypes = map[engine.Action]changelogs.OperationType{
	engine.Create: changelogs.OperationType_OPERATION_TYPE_CREATE,
	engine.Update: changelogs.OperationType_OPERATION_TYPE_UPDATE,
	engine.Delete: changelogs.OperationType_OPERATION_TYPE_DELETE,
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

func (l *ChangeLog) send(ctx context.Context, a *engine.Assessment, cause error) error {
	if l == nil {
		return nil
	}
	snapshot, err := structpb.NewStruct(a.Object.Object)
	if err != nil {
		return err
	}
	entry := &changelogs.ChangeLogEntry{
		Timestamp: timestamppb.Now(), Provider: l.provider, Operation: changeLogTypes[a.Action], Snapshot: snapshot,
		ApiVersion: a.Object.GetAPIVersion(), Kind: a.Object.GetKind(), Name: a.Object.GetName(), ExternalName: a.ExternalName,
	}
	if cause != nil {
		entry.ErrorMessage = new(cause.Error())
	}
	ctx, cancel := context.WithTimeout(ctx, changeLogTimeout)
	defer cancel()
	_, err = l.client.SendChangeLog(ctx, &changelogs.SendChangeLogRequest{Entry: entry}, grpc.WaitForReady(true))
	return err
}
