package vaultdata

import (
	"cmp"
	"crypto/ecdh"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"math/big"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// newKey generates the key that a request asks for, and returns its public half as a JSON web key.
func newKey(request arm.Object) (arm.Object, error) {
	encode, kind := base64.RawURLEncoding.EncodeToString, request.Text("kty")
	switch strings.TrimSuffix(kind, "-HSM") {
	case "RSA":
		bits := int(cmp.Or(request.Number("key_size"), 2048))
		if bits != 2048 && bits != 3072 && bits != 4096 {
			return nil, fmt.Errorf("its size is %d, and must be 2048, 3072 or 4096", bits)
		}
		key, err := rsa.GenerateKey(rand.Reader, bits)
		if err != nil {
			return nil, err
		}
		return arm.Object{"kty": kind, "n": encode(key.N.Bytes()), "e": encode(big.NewInt(int64(key.E)).Bytes())}, nil
	case "EC":
		name := cmp.Or(request.Text("crv"), "P-256")
		curve := map[string]ecdh.Curve{"P-256": ecdh.P256(), "P-384": ecdh.P384(), "P-521": ecdh.P521()}[name]
		if curve == nil {
			return nil, fmt.Errorf("the simulator has no curve %q", name)
		}
		key, err := curve.GenerateKey(rand.Reader)
		if err != nil {
			return nil, err
		}
		point := key.PublicKey().Bytes()[1:]
		return arm.Object{"kty": kind, "crv": name, "x": encode(point[:len(point)/2]), "y": encode(point[len(point)/2:])}, nil
	}
	return nil, fmt.Errorf("its type %q is neither RSA nor EC", kind)
}
