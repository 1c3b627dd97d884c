// Package archive writes tarballs that depend on nothing but their content:
// no time, no owner, no order but the one given.
package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
)

// An Entry is a file or a folder, owned by root.
type Entry struct {
	header  tar.Header
	content []byte
}

// File returns the entry of a regular file.
func File(name string, mode int64, content []byte) Entry {
	return Entry{tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: mode, Size: int64(len(content))}, content}
}

// Dir returns the entry of a folder.
func Dir(name string, mode int64) Entry {
	return Entry{header: tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: mode}}
}

// TarGz returns a compressed tarball.
func TarGz(entries ...Entry) ([]byte, error) {
	var out bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	w := tar.NewWriter(compressor)
	for _, entry := range entries {
		if err := w.WriteHeader(&entry.header); err != nil {
			return nil, err
		}
		if _, err := w.Write(entry.content); err != nil {
			return nil, err
		}
	}
	err = errors.Join(w.Close(), compressor.Close())
	return out.Bytes(), err
}
