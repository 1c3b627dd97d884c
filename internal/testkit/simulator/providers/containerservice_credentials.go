package providers

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"time"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const kubeconfigFormat = `apiVersion: v1
kind: Config
current-context: %[1]q
clusters:
- name: %[1]q
  cluster:
    server: %[3]q
    certificate-authority-data: %[4]s
contexts:
- name: %[1]q
  context:
    cluster: %[1]q
    user: %[2]q
users:
- name: %[2]q
  user:
%[5]s`

const entraUser = `    exec:
      apiVersion: client.authentication.k8s.io/v1beta1
      command: kubelogin
      args: [get-token, --login, devicecode]
`

// listCredential returns a kubeconfig, which stays the same until the cluster's certificates are rotated.
func listCredential(role string) arm.Action {
	return func(_ *arm.Request, cluster *arm.Resource) *arm.Reply {
		if role == "clusterAdmin" && cluster.Body.Bool("properties.disableLocalAccounts") {
			return aksError(http.StatusBadRequest, "BadRequest", "Getting static credential is not allowed because this cluster is set to disable local accounts.").Reply()
		}
		if cluster.Hidden["credentials"] == nil {
			credentials, err := newClusterCredentials()
			if err != nil {
				return aksError(http.StatusInternalServerError, "InternalOperationError", "Cannot create the cluster's certificates: %v.", err).Reply()
			}
			cluster.Hidden.Set("credentials", credentials)
		}
		c := cluster.Hidden.Object("credentials")
		user := fmt.Sprintf("    client-certificate-data: %s\n    client-key-data: %s\n    token: %s\n", c["certificate"], c["key"], c[role])
		if role == "clusterUser" && cluster.Body.Get("properties.aadProfile") != nil {
			user = entraUser
		}
		config := fmt.Sprintf(kubeconfigFormat, cluster.ID.Name, role+"_"+cluster.ID.Group+"_"+cluster.ID.Name,
			"https://"+cluster.Body.Text("properties.fqdn")+":443", c["authority"], user)
		return arm.OK(arm.Object{"kubeconfigs": []arm.Object{{"name": role, "value": []byte(config)}}})
	}
}

// newClusterCredentials returns tokens, and certificates and a key as base64 PEM.
func newClusterCredentials() (arm.Object, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	keyDER, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return nil, err
	}
	encode := func(kind string, der []byte) string {
		return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	credentials := arm.Object{"key": encode("EC PRIVATE KEY", keyDER), "clusterUser": "u" + randomLabel(26), "clusterAdmin": "a" + randomLabel(26)}
	from, to := time.Now(), time.Now().AddDate(2, 0, 0)
	authority := &x509.Certificate{Subject: pkix.Name{CommonName: "ca"}, NotBefore: from, NotAfter: to, IsCA: true, BasicConstraintsValid: true}
	client := &x509.Certificate{Subject: pkix.Name{CommonName: "masterclient", Organization: []string{"system:masters"}}, NotBefore: from, NotAfter: to}
	for name, template := range map[string]*x509.Certificate{"authority": authority, "certificate": client} {
		der, err := x509.CreateCertificate(rand.Reader, template, authority, key.Public(), key)
		if err != nil {
			return nil, err
		}
		credentials[name] = encode("CERTIFICATE", der)
	}
	return credentials, nil
}
