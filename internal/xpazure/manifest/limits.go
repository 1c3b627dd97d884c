package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// checkLimits refuses a document that, with its aliases expanded, is deeper
// than MaxDepth or larger than MaxBytes. Its work is bounded by those limits.
func checkLimits(root *yaml.Node) error {
	size := 0
	var visit func(node *yaml.Node, depth int) error
	visit = func(node *yaml.Node, depth int) error {
		node = resolve(node)
		if depth > MaxDepth {
			return fmt.Errorf("the document nests deeper than the limit of %d levels", MaxDepth)
		}
		if size += len(node.Value) + 1; size > MaxBytes {
			return fmt.Errorf("with its aliases expanded, the document is larger than the limit of %d MiB", MaxBytes>>20)
		}
		for _, child := range node.Content {
			if err := visit(child, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	return visit(root, 0)
}
