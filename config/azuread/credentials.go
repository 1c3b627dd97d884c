package azuread

import (
	"errors"
	"time"

	. "github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// exampleCertificate is self-signed, and its key was not kept.
const exampleCertificate = `-----BEGIN CERTIFICATE-----
MIIDBTCCAe2gAwIBAgIUKzdls5Df7Jv11o53Ozg29PkcGSwwDQYJKoZIhvcNAQEL
BQAwEjEQMA4GA1UEAwwHZXhhbXBsZTAeFw0yNzAxMDEwMTQ1MDZaFw00NjEyMjcw
MTQ1MDZaMBIxEDAOBgNVBAMMB2V4YW1wbGUwggEiMA0GCSqGSIb3DQEBAQUAA4IB
DwAwggEKAoIBAQDQwVm4tD8PkYd1TUaNmzS/FEYkFoMzzW/Jx5fpowQtJI4sjlKa
wXBVOHj9JXLGM8EgneUuaAPRowsnV8GqrwY3EslYY/C9kajD4fKjWzFeeY8JSfQa
Is76dSs5fmI9GVVUFSVuGDiSbMcSuOUrhqgJM0A36YQUINVDA/8sa3cutTxpKrtH
GwD9lu89Dd3Mn/Qfh1yOf7e7BF3YEy1UqAu53b96yBaBQzOKOEAxIWdh79dtBdi5
ocJq+W+YCCtxX/IGFnyDS81VUksRkIHp51Gw6rCcKHxy0SkT9UBpa357wdD8+qyV
M4LlZpLpFMTfPcr4MxldHvT9N6jfCZwIWwOBAgMBAAGjUzBRMB0GA1UdDgQWBBSS
ihM9JLJKs0L+4D/NQ0IPmnmfWzAfBgNVHSMEGDAWgBSSihM9JLJKs0L+4D/NQ0IP
mnmfWzAPBgNVHRMBAf8EBTADAQH/MA0GCSqGSIb3DQEBCwUAA4IBAQA8LOXGlNdm
8pWVgNzODeDDpCFhD9uLYJ+DSQITUVHAyLGj1bQuuBOqCIrWHDJSiL/R9JR02rJR
JtoDQL5D1gV0dZq573npJc+o05FMHMY7Fg/0xd0WqF0984tnnK83vmOG4Gw6tFVj
w2E0pWwyt3gJ87RBfaYiaYrEWDgjwFoSxw0tqRCLf23lI5rR4GzVsfyG2Lpcm/W/
Su1D13FT33b/0ZtI6Iyk0MZ5Ab/7tWfFsZ86Gp3h+jRSVhpcKnU9WoJfqL7duZei
RnmijR6b+ElhILUJmhMErkjnf2e+Whh8QRXFZaX/eQ9E3zDUir8FALQjd1FilQaX
Ew65z8qcVe/R
-----END CERTIFICATE-----
`

// certificate is for one that its user supplies to an application or a service principal.
var certificate = All(
	Generated("key_id"), caselessID, Replaces("value"), NotReturned("encoding", "end_date_relative"),
	Example("value", exampleCertificate), Example("type", "AsymmetricX509Cert"),
)

// password is for one that Graph makes up, and tells once.
var password = All(
	AssignedID(), caselessID, GivenOnce("value", Always), NotReturned("end_date_relative", "rotate_when_changed"), AtCreate(fixEndDate), relativeEnd,
	LookFor("a password of its parent that was made then. Its value is lost, so delete it rather than name it"),
)

// fixEndDate does what the plugin leaves out: it takes end_date_relative, and gives the password two years all the same.
func fixEndDate(arguments values.Block) {
	life, err := time.ParseDuration(values.String(arguments, "end_date_relative"))
	if err != nil {
		return
	}
	start, err := time.Parse(time.RFC3339, values.String(arguments, "start_date"))
	if err != nil {
		start = time.Now()
	}
	arguments["end_date"] = start.Add(life).UTC().Format(time.RFC3339)
}

// relativeEnd refuses what fixEndDate could not read.
var relativeEnd = Refuses(func(text string) error {
	if _, err := time.ParseDuration(text); err != nil && text != "" {
		return errors.New(`it must be a duration in hours, minutes or seconds, such as "2400h"`)
	}
	return nil
}, "end_date_relative")
