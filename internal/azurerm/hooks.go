package azurerm

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Hooks returns the amendments that a declaration can name. Each wraps functions
// of the resource that it is given, and needs azurerm's own clients.
func Hooks() map[string]func(*schema.Resource) {
	return map[string]func(*schema.Resource){
		"clear-file-upload":           clearFileUpload,
		"delete-account-not-secret":   deleteAccountNotSecret,
		"delete-under-app-lock":       deletingUnderLockOf("container_app_id"),
		"drop-disabled-queue-metrics": correcting(dropDisabledMetrics),
		"drop-disabled-website":       correcting(dropDisabledWebsite),
		"keep-account-key":            keepingWhole("connection_string_insecure"),
		"keep-all-pipelines":          keepAllPipelines,
		"keep-connection-password":    keepingWhole("connection_string"),
		"keep-connection-values":      keepingUnreturned("values"),
		"keep-given-parameters":       keepGivenParameters,
		"keep-grouped-volumes":        keepGroupedVolumes,
		"keep-hsm-key-disabled":       keepDisabledInHSM,
		"keep-key-disabled":           keepDisabled,
		"keep-network-overwrite":      keeping("overwrite_network_config"),
		"keep-secret-parameters":      keepingUnreturned("parameter_values"),
		"latest-of-certificates":      completingVersion(newestCertificate),
		"latest-of-keys":              completingVersion(newestKey),
		"latest-of-secrets":           completingVersion(newestSecret),
		"missing-without-certificate": missingIf("certificate_id", func(id string) bool { return strings.HasSuffix(id, "/") }),
		"missing-without-subnet":      missingIf("subnet_id", func(id string) bool { return id == "" }),
		"omit-built-in-host":          omitBuiltInHost,
		"patch-agent-pool-tags":       patchingTags("2019-06-01-preview"),
		"patch-dicom-tags":            patchingTags("2024-03-31"),
		"patch-prefix-tags":           patchingTags("2025-01-01"),
		"read-unknown-type":           readUnknownType,
		"refuse-to-replace-job":       refuseToReplaceJob,
		"shorten-wait-for-missing":    shortenWaitForMissing,
		"spare-secure-parameters":     spareSecureParameters,
		"spare-web-chat-sites":        spareWebChatSites,
		"update-by-create":            updateByCreate,
		"write-one-per-network":       onePerNetwork,
		"write-under-hub-lock":        underHubLock,
		"write-under-own-lock":        underOwnLock,
	}
}
