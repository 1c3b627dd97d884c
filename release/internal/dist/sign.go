package dist

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
)

// Sign has cosign sign each image of the last Push, by its digest, and then the
// checksums, which vouch for every file. Without flags cosign uses no stored
// key, but the identity of whoever runs it.
func (d Dist) Sign(ctx context.Context, out io.Writer, cosign string, flags []string) error {
	list, err := os.ReadFile(d.sharedPath(digestsFile))
	if err != nil {
		return fmt.Errorf("cannot read the digests, which `make push` writes: %w", err)
	}
	sign := func(subject string, args ...string) error {
		cmd := exec.CommandContext(ctx, cosign, slices.Concat(args, []string{"--yes"}, flags, []string{subject})...)
		cmd.Stdout, cmd.Stderr = out, out // Outside a workflow, cosign asks its user to sign in.
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("cannot sign %s: %w", subject, err)
		}
		return nil
	}
	// A workflow's token lasts minutes, so each image gets a run, and a token, of its own.
	for line := range strings.FieldsSeq(string(list)) {
		image, err := name.NewDigest(line, name.StrictValidation)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", d.sharedPath(digestsFile), err)
		}
		// Crossplane verifies only signatures in cosign's older format, under a .sig tag.
		if err := sign(image.Name(), "sign", "--new-bundle-format=false", "--use-signing-config=false"); err != nil {
			return err
		}
	}
	return sign(d.sharedPath(checksumsFile), "sign-blob", "--bundle="+d.sharedPath(signatureFile))
}
