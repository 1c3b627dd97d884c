package entra

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

type claims struct {
	Audience string `json:"aud"`
	Issuer   string `json:"iss"`
	IssuedAt int64  `json:"iat"`
	Expires  int64  `json:"exp"`
	ObjectID string `json:"oid"`
	TenantID string `json:"tid"`
	ClientID string `json:"appid"`
	Type     string `json:"idtyp"`
	Unique   string `json:"uti"`
}

func issuer(tenant string) string { return "https://sts.windows.net/" + tenant + "/" }

// issue returns an unsigned JWT.
func (d *Directory) issue(p Principal, audience string) string {
	now := time.Now()
	payload := arm.OK(claims{
		Audience: audience, Issuer: issuer(p.TenantID), IssuedAt: now.Unix(), Expires: now.Add(d.tokenLifetime).Unix(),
		ObjectID: p.ObjectID, TenantID: p.TenantID, ClientID: p.ClientID, Type: "app", Unique: uuid.NewString(),
	}).Body
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"none","typ":"JWT"}`)) + "." + encode(payload) + "."
}

// Authenticate returns the caller named by an Authorization header.
func Authenticate(authorization string) (arm.Caller, *arm.Error) {
	token, ok := strings.CutPrefix(authorization, "Bearer ")
	if !ok {
		return arm.Caller{}, arm.Errorf(http.StatusUnauthorized, "AuthenticationFailed", "Authentication failed. The 'Authorization' header is missing.")
	}
	var c claims
	if !decodeClaims(token, &c) || c.TenantID == "" {
		return arm.Caller{}, arm.Errorf(http.StatusUnauthorized, "InvalidAuthenticationToken", "The access token is invalid.")
	}
	caller := arm.Caller{TenantID: c.TenantID, ClientID: c.ClientID, ObjectID: c.ObjectID, Audience: c.Audience}
	if expiry := time.Unix(c.Expires, 0); time.Now().After(expiry) {
		return caller, arm.Errorf(http.StatusUnauthorized, "ExpiredAuthenticationToken",
			"The access token expiry UTC time '%s' is earlier than current UTC time '%s'.", expiry.UTC().Format(time.DateTime), time.Now().UTC().Format(time.DateTime))
	}
	return caller, nil
}

func decodeClaims(jwt string, into any) bool {
	parts := strings.Split(jwt, ".")
	if len(parts) != 3 {
		return false
	}
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	return err == nil && json.Unmarshal(payload, into) == nil
}
