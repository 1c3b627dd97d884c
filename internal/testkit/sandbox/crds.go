package sandbox

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// InstallCRDs installs a member's CRDs, but for the named files, and waits until they are served.
func (s *Sandbox) InstallCRDs(ctx context.Context, member string, without ...string) error {
	i := slices.IndexFunc(s.members, func(m family.Member) bool { return m.Name == member })
	if i < 0 {
		return fmt.Errorf("%s lists no member %q", family.ListFile, member)
	}
	var paths []string
	for _, file := range s.members[i].CRDs {
		if !slices.Contains(without, file) {
			paths = append(paths, filepath.Join(s.Repository, family.CRDDir, file))
		}
	}
	return s.InstallCRDFiles(ctx, member, paths...)
}

// InstallCRDFiles installs the CRDs of any files or folders, with their
// conversion pointed at the member's provider, and waits until they are served.
func (s *Sandbox) InstallCRDFiles(ctx context.Context, member string, paths ...string) error {
	port, err := s.webhookPort(member)
	if err != nil {
		return err
	}
	opts := envtest.CRDInstallOptions{Paths: paths, ErrorIfPathMissing: true, MaxTime: patience, PollInterval: 100 * time.Millisecond}
	if err := envtest.ReadCRDFiles(&opts); err != nil {
		return fmt.Errorf("cannot read the CRDs of %s: %w", member, err)
	}
	for _, crd := range opts.CRDs {
		if conversion := crd.Spec.Conversion; conversion != nil && conversion.Strategy == apiextensionsv1.WebhookConverter {
			conversion.Webhook = &apiextensionsv1.WebhookConversion{
				ConversionReviewVersions: []string{"v1"},
				ClientConfig:             &apiextensionsv1.WebhookClientConfig{URL: new("https://" + Address(port) + "/convert"), CABundle: s.caBundle},
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := envtest.CreateCRDs(s.Config, opts.CRDs); err != nil {
		return err
	}
	if err := envtest.WaitForCRDs(s.Config, opts.CRDs, opts); err != nil {
		return fmt.Errorf("the CRDs of %s are not served: %w", member, err)
	}
	return nil
}
