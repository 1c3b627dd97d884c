package vaultdata

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"math/big"
	"net/http"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

var curves = map[string]elliptic.Curve{"P-256": elliptic.P256(), "P-384": elliptic.P384(), "P-521": elliptic.P521()}

// newKey generates the key that a request, or a certificate's policy, asks for.
func newKey(request arm.Object) (crypto.Signer, error) {
	kind := request.Text("kty")
	switch strings.TrimSuffix(kind, "-HSM") {
	case "RSA":
		bits := int(cmp.Or(request.Number("key_size"), 2048))
		if bits != 2048 && bits != 3072 && bits != 4096 {
			return nil, fmt.Errorf("its size is %d, and must be 2048, 3072 or 4096", bits)
		}
		return rsa.GenerateKey(rand.Reader, bits)
	case "EC":
		name := cmp.Or(request.Text("crv"), "P-256")
		if curves[name] == nil {
			return nil, fmt.Errorf("the simulator has no curve %q", name)
		}
		return ecdsa.GenerateKey(curves[name], rand.Reader)
	}
	return nil, fmt.Errorf("its type %q is neither RSA nor EC", kind)
}

// webKey returns the public half of a key as a JSON web key of the given type.
func webKey(kind string, key crypto.Signer) (arm.Object, error) {
	encode := base64.RawURLEncoding.EncodeToString
	switch public := key.Public().(type) {
	case *rsa.PublicKey:
		return arm.Object{"kty": kind, "n": encode(public.N.Bytes()), "e": encode(big.NewInt(int64(public.E)).Bytes())}, nil
	case *ecdsa.PublicKey:
		point, err := public.Bytes()
		if err != nil {
			return nil, err
		}
		point = point[1:]
		return arm.Object{"kty": kind, "crv": public.Params().Name, "x": encode(point[:len(point)/2]), "y": encode(point[len(point)/2:])}, nil
	}
	return nil, fmt.Errorf("a %T is neither RSA nor EC", key)
}

func (c *call) createKey() *arm.Reply {
	key, err := newKey(c.input)
	var public arm.Object
	if err == nil {
		public, err = webKey(c.input.Text("kty"), key)
	}
	if err != nil {
		return badParameter("Cannot create the key: %v.", err)
	}
	public["kid"] = c.uri + c.path(keys) + "/" + newVersion()
	version := arm.Object{"key": map[string]any(public)}
	c.update(version)
	c.add(keys, version)
	return arm.OK(version)
}

func (c *call) serveRotationPolicy(key *item) *arm.Reply {
	switch {
	case c.method == http.MethodPut:
		key.policy = c.input.Clone()
		key.policy.Set("attributes.updated", time.Now().Unix())
	case key.policy != nil:
	case c.vault.ID.Is(hsmType):
		return arm.OK(arm.JSON(`{"lifetimeActions": [], "attributes": {}}`))
	default:
		return arm.OK(arm.JSON(`{"lifetimeActions": [{"trigger": {"timeBeforeExpiry": "P30D"}, "action": {"type": "Notify"}}], "attributes": {}}`))
	}
	return arm.OK(key.policy)
}
