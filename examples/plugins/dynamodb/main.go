// Command dynamodb is a Crossplane provider of DynamoDB's tables, on Terraform's plugin for AWS.
// docs/plugins.md explains it. It is tested, and not published.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/plugin"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/standalone"
)

// endpoint takes the place of AWS, if the operator has set it.
var endpoint = os.Getenv("AWS_ENDPOINT_URL")

func main() {
	aws := plugin.Plugin{
		Name: "aws",
		// This is conda-forge's build for linux/amd64. scripts/tools.sh reads its version here.
		File:   "terraform-provider-aws_v6.46.0",
		SHA256: "4792910c48904c958e64ae651774ccfdce4000096482a30a91ca532a60f268fe",
		// The plugin is to find no identity of the pod or its machine.
		Env:       []string{"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull},
		Configure: configure,
	}
	if endpoint != "" {
		aws.Env = append(aws.Env, "AWS_ENDPOINT_URL="+endpoint) // For any service that configure does not name.
	}
	standalone.Main("aws-dynamodb", "aws.upbound.io", aws, declare.Plugged{Resources: []declare.Declaration{
		declare.Resource("aws_dynamodb_table",
			declare.In("dynamodb", "Table"), declare.TwoVersions(),
			declare.Name("{name}"), declare.RequiredToWrite("region"),
			declare.Harmless("hash_key", "range_key", "local_secondary_index.range_key",
				"global_secondary_index.hash_key", "global_secondary_index.range_key"),
		),
	}})
}

// configure takes only known keys, as a tenant may have written the document. Other
// settings of the plugin name files and endpoints.
func configure(a driver.Access) (plugin.Setup, error) {
	var keys struct {
		AccessKey string `json:"access_key"`
		SecretKey string `json:"secret_key"`
		Token     string `json:"token"`
	}
	document := json.NewDecoder(bytes.NewReader(a.Identity.Document))
	document.DisallowUnknownFields()
	if document.Decode(&keys) != nil || keys.AccessKey == "" || keys.SecretKey == "" {
		return plugin.Setup{}, errors.New("the credentials must be JSON with access_key, secret_key and perhaps token, and no other key")
	}
	arguments := values.Block{
		"access_key": keys.AccessKey, "secret_key": keys.SecretKey, "token": keys.Token,
		"region":                  "us-east-1", // It signs in there. Each table names its own.
		"skip_metadata_api_check": "true",
		"max_retries":             3,
	}
	if endpoint != "" {
		arguments["endpoints"] = []any{values.Block{"dynamodb": endpoint, "kms": endpoint, "sts": endpoint, "iam": endpoint}}
	}
	return plugin.Setup{Arguments: arguments, Secrets: []string{keys.SecretKey, keys.Token}}, nil
}
