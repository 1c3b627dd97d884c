package batch

import (
	"slices"
	"strconv"
	"testing"
)

func TestSplit(t *testing.T) {
	for reason, c := range map[string]struct {
		names, size, limit int
		want               []int
	}{
		"no names need no job":                {0, 8, 4, nil},
		"a few names share one job":           {3, 8, 4, []int{3}},
		"a full batch needs no second":        {8, 8, 4, []int{8}},
		"one name more is shared out evenly":  {9, 8, 4, []int{4, 5}},
		"at the limit, batches grow instead":  {102, 8, 4, []int{25, 26, 25, 26}},
		"a high limit makes no empty batches": {2, 1, 128, []int{1, 1}},
	} {
		var names []string
		for i := range c.names {
			names = append(names, strconv.Itoa(i))
		}
		batches := Split(names, c.size, c.limit)
		var sizes []int
		for _, batch := range batches {
			sizes = append(sizes, len(batch))
		}
		if !slices.Equal(sizes, c.want) || !slices.Equal(slices.Concat(batches...), names) {
			t.Errorf("%s: want each name once in batches of %v, got %v", reason, c.want, batches)
		}
	}
}
