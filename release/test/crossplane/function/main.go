// Command function is the smallest useful composition function: it composes
// the objects in its input's "resources", and reports which are Ready.
package main

import (
	"context"
	"log"
	"net"
	"os"
	"path/filepath"

	fnv1 "github.com/crossplane/crossplane/v2/proto/fn/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/protobuf/types/known/structpb"
)

type function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (function) RunFunction(_ context.Context, request *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	desired := &fnv1.State{Resources: map[string]*fnv1.Resource{}}
	for name, object := range request.GetInput().GetFields()["resources"].GetStructValue().GetFields() {
		desired.Resources[name] = &fnv1.Resource{
			Resource: object.GetStructValue(),
			Ready:    readiness(request.GetObserved().GetResources()[name].GetResource()),
		}
	}
	return &fnv1.RunFunctionResponse{Meta: &fnv1.ResponseMeta{Tag: request.GetMeta().GetTag()}, Desired: desired}, nil
}

func readiness(object *structpb.Struct) fnv1.Ready {
	for _, condition := range object.GetFields()["status"].GetStructValue().GetFields()["conditions"].GetListValue().GetValues() {
		if fields := condition.GetStructValue().AsMap(); fields["type"] == "Ready" && fields["status"] == "True" {
			return fnv1.Ready_READY_TRUE
		}
	}
	return fnv1.Ready_READY_FALSE
}

func main() {
	certs := os.Getenv("TLS_SERVER_CERTS_DIR")
	tls, err := credentials.NewServerTLSFromFile(filepath.Join(certs, "tls.crt"), filepath.Join(certs, "tls.key"))
	if err != nil {
		log.Fatal(err)
	}
	// The test's kubelet forwards each Service to this port.
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", os.Getenv("WEBHOOK_PORT")))
	if err != nil {
		log.Fatal(err)
	}
	server := grpc.NewServer(grpc.Creds(tls))
	fnv1.RegisterFunctionRunnerServiceServer(server, function{})
	log.Fatal(server.Serve(listener))
}
