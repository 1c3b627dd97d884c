// Package batch shares work between the jobs of a workflow.
package batch

// Split returns the names in order, in batches whose sizes differ by one at
// most. A batch has at most size names, unless that takes more than limit
// batches. Both numbers must be positive.
func Split(names []string, size, limit int) [][]string {
	batches := make([][]string, min((len(names)+size-1)/size, limit))
	for i := range batches {
		batches[i] = names[i*len(names)/len(batches) : (i+1)*len(names)/len(batches)]
	}
	return batches
}
