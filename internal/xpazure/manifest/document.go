package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
	kjson "k8s.io/apimachinery/pkg/util/json"
	kyaml "sigs.k8s.io/yaml"
)

// A document is the text of one top-level value.
type document struct {
	text []byte
	// offset is the number of lines before it.
	offset int
	isJSON bool
}

var (
	separator = regexp.MustCompile(`^---(\s|$)`)
	yamlFault = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	// The library counts lines from 0 in these faults, and from 1 in the rest.
	countedFromZero = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

// split cuts a stream into documents, so that a broken one hides no other.
func split(text []byte) []document {
	var (
		docs                     []document
		start, end, offset, line int
	)
	flush := func() {
		docs = append(docs, splitJSON(document{text: text[start:end], offset: offset})...)
		start, offset = end, line
	}
	for current := range bytes.Lines(text) {
		if separator.Match(current) {
			flush()
		}
		end += len(current)
		line++
	}
	flush()
	return docs
}

// splitJSON cuts a run of JSON values, as jq prints them. Anything else is
// returned whole, to be read as YAML.
func splitJSON(whole document) []document {
	if !bytes.HasPrefix(bytes.TrimSpace(whole.text), []byte("{")) {
		return []document{whole}
	}
	var docs []document
	decoder := json.NewDecoder(bytes.NewReader(whole.text))
	for offset := whole.offset; ; {
		start := decoder.InputOffset()
		err := decoder.Decode(new(json.RawMessage))
		if errors.Is(err, io.EOF) {
			return docs
		}
		if err != nil {
			return append(docs, document{text: whole.text[start:], offset: offset})
		}
		text := whole.text[start:decoder.InputOffset()]
		docs = append(docs, document{text: text, offset: offset, isJSON: true})
		offset += bytes.Count(text, []byte("\n"))
	}
}

// decode returns the value that Kubernetes sees: YAML 1.1, whole numbers as
// int64, and the last of two equal keys. An empty document is nil.
func (d document) decode() (value any, err error) {
	text := d.text
	if !d.isJSON {
		if text, err = kyaml.YAMLToJSON(text); err != nil {
			return nil, err
		}
	}
	err = kjson.Unmarshal(text, &value)
	return value, err
}

// locate splits an error of decode into a line of the file and a cause.
func (d document) locate(err error) (int, error) {
	match := yamlFault.FindStringSubmatch(err.Error())
	if match == nil {
		return d.offset + 1, err
	}
	line, _ := strconv.Atoi(match[1])
	if line == 0 || countedFromZero.MatchString(match[2]) {
		line++
	}
	return d.offset + line, errors.New("broken YAML: " + match[2])
}

// tree returns the syntax tree with the file's line numbers. It serves only
// positions and limits: text that it cannot parse is an empty node, and decode
// has the last word on it.
func (d document) tree() *yaml.Node {
	var root yaml.Node
	if err := yaml.Unmarshal(d.text, &root); err != nil || len(root.Content) == 0 {
		blank := len(d.text) - len(bytes.TrimLeft(d.text, " \t\n"))
		return &yaml.Node{Line: d.offset + bytes.Count(d.text[:blank], []byte("\n")) + 1}
	}
	shift(&root, d.offset)
	return root.Content[0]
}

func shift(node *yaml.Node, lines int) {
	node.Line += lines
	for _, child := range node.Content {
		shift(child, lines)
	}
}
