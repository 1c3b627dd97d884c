package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	kjson "k8s.io/apimachinery/pkg/util/json"
	kstream "k8s.io/apimachinery/pkg/util/yaml"
	kyaml "sigs.k8s.io/yaml"
)

// A document is the text of one top-level value. The libraries count lines from
// its start.
type document struct {
	text []byte
	// offset is the number of the file's lines before it.
	offset int
}

// ErrBrokenYAML is wrapped by each fault in a file's syntax.
var ErrBrokenYAML = errors.New("broken YAML")

func broken(cause string) error { return fmt.Errorf("%w: %s", ErrBrokenYAML, cause) }

var (
	errSeparator = broken("kubectl allows only a comment after ---; start the document on the next line, and end lines with LF or CRLF")
	errUnread    = broken("kubectl would ignore what follows this document; put a line of --- between documents, and end lines with LF or CRLF")
	errInnerMark = broken("kubectl cannot read a byte-order mark inside a document, as joining files leaves it; remove it, or name the files one by one")
	errTab       = broken("a tab in the indentation; YAML is indented with spaces only")

	innerMark = regexp.MustCompile(`[\r\n]\x{FEFF}`)
	yamlFault = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	// The library reports some tabs without naming them.
	causedByTab = regexp.MustCompile(`^(found character that cannot start any token|mapping values are not allowed)`)
	// The library counts lines from 0 in these faults, and from 1 in the rest.
	countedFromZero = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

func lines(text []byte) int { return bytes.Count(text, []byte("\n")) }

// split cuts a stream with kubectl's reader, so that a broken document hides no
// other. At a broken separator it ends with errSeparator.
func split(text []byte) iter.Seq2[document, error] {
	return func(yield func(document, error) bool) {
		// The reader drops a last line that has no line end and just fills its buffer.
		reader := kstream.NewYAMLReader(bufio.NewReaderSize(bytes.NewReader(text), len(text)+1))
		for offset := 0; ; {
			piece, err := reader.Read()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(document{}, errSeparator) // The reader's own error quotes the line, which may hold a secret.
				}
				return
			}
			for rest := (document{text: piece, offset: offset}); len(bytes.TrimSpace(rest.text)) > 0; {
				var first document
				if first, rest = rest.cut(); !yield(first, nil) {
					return
				}
			}
			offset += lines(piece) + 1 // The separator that ends a piece is not part of it.
		}
	}
}

// cut cuts off a leading JSON value, as jq prints them one after another.
// Anything else stays whole, to be read as YAML.
func (d document) cut() (first, rest document) {
	decoder := json.NewDecoder(bytes.NewReader(d.text))
	if !kstream.IsJSONBuffer(d.text) || decoder.Decode(new(json.RawMessage)) != nil {
		return d, document{}
	}
	value := d.text[:decoder.InputOffset()]
	return document{text: value, offset: d.offset}, document{text: d.text[len(value):], offset: d.offset + lines(value)}
}

// decode returns the value that Kubernetes sees: YAML 1.1, whole numbers as
// int64, and the last of two equal keys. An empty document is nil.
func (d document) decode() (value any, err error) {
	text := d.text
	if !json.Valid(text) {
		if text, err = kyaml.YAMLToJSON(text); err != nil {
			return nil, err
		}
	}
	err = kjson.Unmarshal(text, &value)
	return value, err
}

// locate splits an error of decode into a line of the document and a cause.
func (d document) locate(err error) (int, error) {
	match := yamlFault.FindStringSubmatch(err.Error())
	if match == nil {
		return 1, err
	}
	line, _ := strconv.Atoi(match[1])
	if line == 0 || countedFromZero.MatchString(match[2]) {
		line++
	}
	if tab := d.tabFrom(line); tab > 0 && (strings.Contains(match[2], "tab character") || tab == line && causedByTab.MatchString(match[2])) {
		return tab, errTab
	}
	return line, broken(match[2])
}

// tabFrom returns the first line, from the given one on, that has a tab in its indentation, or 0.
func (d document) tabFrom(first int) int {
	number := 0
	for line := range bytes.Lines(d.text) {
		if number++; number >= first && bytes.HasPrefix(bytes.TrimLeft(line, " -"), []byte("\t")) {
			return number
		}
	}
	return 0
}

// tree returns the syntax tree, and whether more follows that decode would not
// read. It serves only positions and limits: text that it cannot parse is an
// empty node, and decode has the last word on it.
func (d document) tree() (node *yaml.Node, more bool) {
	var root yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(d.text))
	if err := decoder.Decode(&root); err != nil || len(root.Content) == 0 {
		return &yaml.Node{Line: lines(d.text) - lines(bytes.TrimLeft(d.text, " \t\n")) + 1}, false
	}
	return root.Content[0], !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF)
}
