package meaning

import (
	"fmt"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// A Tally counts the fields of forProvider and atProvider, each once for its kind.
// A field is explained if a sentence of its own entry is left; notes and our own facts
// don't count. Former fields are left out, as azurerm's docs no longer have them.
type Tally struct {
	// Values are the fields that hold a scalar, a collection of scalars or a Secret reference.
	Values Count
	// Blocks are those that only group others. Most entries say no more than that.
	Blocks Count
}

// A Count says how many fields of one sort there are, and how many are explained.
type Count struct{ Explained, All int }

// Percent is the share of explained fields.
func (c Count) Percent() float64 { return 100 * float64(c.Explained) / float64(max(c.All, 1)) }

func (c Count) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", c.Explained, c.All, c.Percent())
}

// Add counts fields at every depth.
func (t *Tally) Add(fields kind.Fields, meanings crd.Meanings) {
	for _, f := range fields {
		if f.Former != nil || !f.InSpec() && !f.InStatus() {
			continue
		}
		count := &t.Values
		if f.IsBlock() {
			count = &t.Blocks
		}
		count.All++
		if len(meanings[f].Sentences) > 0 {
			count.Explained++
		}
		t.Add(f.Fields, meanings)
	}
}
