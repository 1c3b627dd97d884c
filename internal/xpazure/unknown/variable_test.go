package unknown

import "testing"

func TestHasVariable(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"${VAR}", "logs${env}01", "${VAR:=default}", "${VAR:-a b}", "${VAR=x}", "${VAR:1:2}", "${VAR/a/b}", "${VAR//a/b}", "${VAR^^}", "${VAR,}",
			"${#VAR}", "${VAR##*/}", "${VAR%.*}", "${A:=${B}}", "$${A} ${B}", "$$${A}", "$${A:=${B}}", "${_a1}",
		},
		false: {"", "plain", "$VAR", "$${VAR}", "$$$${VAR}", "${}", "${VAR", "${1}", "${var.name}", "${{ inputs.a }}", "$(VAR)", "{VAR}"},
	} {
		for _, text := range texts {
			if HasVariable(text) != want {
				t.Errorf("HasVariable(%q) = %v", text, !want)
			}
		}
	}
}
