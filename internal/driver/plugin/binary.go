package plugin

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/providerazure/provider-azure/internal/model/failure"
)

// A binary remembers the checksum of a plugin's file while that stays the same. A large one takes seconds to read.
type binary struct {
	mu       sync.Mutex
	file     fs.FileInfo
	checksum string
}

// verified returns the path of a plugin that has its pinned checksum.
func (b *binary) verified(of Plugin) (string, error) {
	path, err := of.Find()
	if err != nil {
		return "", err
	}
	switch checksum, err := b.checksumOf(path); {
	case err != nil:
		return "", failure.New(failure.PluginFailed, "cannot start the plugin %s: %v", of.Name, err)
	case !strings.EqualFold(checksum, of.SHA256):
		return "", failure.New(failure.PluginFailed, "cannot start the plugin %s: %s has the SHA-256 checksum %s, not the pinned %s", of.Name, path, checksum, of.SHA256)
	}
	return path, nil
}

func (b *binary) checksumOf(path string) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	now, err := f.Stat()
	if err != nil {
		return "", err
	}
	if b.file == nil || !os.SameFile(b.file, now) || b.file.Size() != now.Size() || !b.file.ModTime().Equal(now.ModTime()) {
		hash := sha256.New()
		if _, err := io.Copy(hash, f); err != nil {
			return "", err
		}
		b.file, b.checksum = now, hex.EncodeToString(hash.Sum(nil))
	}
	return b.checksum, nil
}
