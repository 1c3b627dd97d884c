package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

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

	innerMark = regexp.MustCompile(`[\r\n]\x{FEFF}`)
	yamlFault = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	// The library counts lines from 0 in these faults, and from 1 in the rest.
	countedFromZero = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

func lines(text []byte) int { return bytes.Count(text, []byte("\n")) }

// split cuts a stream with kubectl's reader, so that a broken document hides no
// other. At a broken separator it returns the documents so far, and errSeparator.
func split(text []byte) ([]document, error) {
	// The reader drops a last line that has no line end and just fills its buffer.
	reader := kstream.NewYAMLReader(bufio.NewReaderSize(bytes.NewReader(text), len(text)+1))
	var docs []document
	for offset := 0; ; {
		piece, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return docs, nil
		}
		if err != nil {
			return docs, errSeparator // The reader's own error quotes the line, which may hold a secret.
		}
		docs = append(docs, document{text: piece, offset: offset}.values()...)
		offset += lines(piece) + 1 // The separator that ends a piece is not part of it.
	}
}

// values cuts off each leading JSON value, as jq prints them one after another.
// The rest stays whole, to be read as YAML.
func (d document) values() []document {
	var docs []document
	for kstream.IsJSONBuffer(d.text) {
		decoder := json.NewDecoder(bytes.NewReader(d.text))
		if decoder.Decode(new(json.RawMessage)) != nil {
			break
		}
		value, rest := d.text[:decoder.InputOffset()], d.text[decoder.InputOffset():]
		docs = append(docs, document{text: value, offset: d.offset})
		d = document{text: rest, offset: d.offset + lines(value)}
	}
	if len(bytes.TrimSpace(d.text)) > 0 {
		docs = append(docs, d)
	}
	return docs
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
func locate(err error) (int, error) {
	match := yamlFault.FindStringSubmatch(err.Error())
	if match == nil {
		return 1, err
	}
	line, _ := strconv.Atoi(match[1])
	if line == 0 || countedFromZero.MatchString(match[2]) {
		line++
	}
	return line, broken(match[2])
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
