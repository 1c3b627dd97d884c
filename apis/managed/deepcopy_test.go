package managed_test

import (
	"reflect"
	"testing"

	"github.com/providerazure/provider-azure/apis/managed"
)

type block struct {
	Size         *float64
	Unset, Empty []string
	None, Blank  map[string]string
	Lists        map[string][]string
	Blocks       []block
}

func sample() *block {
	return &block{
		Empty: []string{}, Blank: map[string]string{},
		Lists: map[string][]string{"a": {"b"}}, Blocks: []block{{Size: new(1.0)}},
	}
}

func TestDeepCopyIsEqualAndApart(t *testing.T) {
	original := sample()
	copied := managed.DeepCopy(original)
	if !reflect.DeepEqual(copied, sample()) {
		t.Fatalf("got %#v, want %#v", copied, sample())
	}
	copied.Blank["a"], copied.Lists["a"][0], *copied.Blocks[0].Size, copied.Unset = "x", "x", 2, []string{"x"}
	if !reflect.DeepEqual(original, sample()) {
		t.Errorf("an edit of the copy made the original %#v", original)
	}
}

func TestTheCopyOfNilIsNil(t *testing.T) {
	if got := managed.DeepCopy[*block](nil); got != nil {
		t.Errorf("got %#v", got)
	}
	if got := managed.DeepCopy[any](nil); got != nil {
		t.Errorf("in an interface: got %#v", got)
	}
}
