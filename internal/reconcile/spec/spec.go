// Package spec reads an object's spec into the terms of its resource's schema.
package spec

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// A Spec is what an object asks for, as far as it could be read.
type Spec struct {
	// Arguments are ForProvider laid over InitProvider, with the tenants that a create needs.
	ForProvider, InitProvider, Arguments values.Block
	// AsWritten is ForProvider with its former fields.
	AsWritten values.Block
	Elsewhere diff.Elsewhere
	// AsFound are the fields that Azure is taken to have, whatever the spec has for them at first.
	AsFound diff.Elsewhere
	// Ignored explains the fields that are set to no effect, and Unenforced those
	// of them that ask for a restriction.
	Ignored, Unenforced []string
	// Err forbids writes. Reads and deletes need only the identity, and go ahead.
	Err error
	// Lacking says which of the AsFound fields have no value yet. It forbids writes, but no comparison.
	Lacking error
	// Awaited has the paths of those of them that wait for a Secret, in some item of a list or in all.
	Awaited []string
	// UpgradeErr is the part of Err that may leave the identity incomplete.
	UpgradeErr error

	// written maps the paths of fields to the former names that the user gave them.
	written map[string]string
}

// Sources are what a spec is read with, besides its object.
type Sources struct {
	ExternalName string
	// Secrets and InitSecrets serve forProvider and initProvider. Without one, the
	// sensitive values there are left out.
	Secrets, InitSecrets kind.SecretReader
	// Seen reports whether the object has ever had a value of a sensitive field. It may be nil.
	Seen  func(path string) bool
	Cloud declare.Cloud
	// AllowTenantFiles lets a namespaced object name files of this process.
	AllowTenantFiles bool
}

// Decode reads an object's spec.
func Decode(k *kind.Kind, o managed.Object, from Sources) Spec {
	given, givenErr := k.FromSpec(o.ForProvider(), kind.ForProvider, from.Secrets)
	init, initErr := k.FromSpec(o.InitProvider(), "spec.initProvider", from.InitSecrets)
	s := Spec{AsWritten: values.CopyBlock(given)}
	nameErr := addExternalName(k, given, from.ExternalName)

	forProvider, upgradeErr := k.Upgrade(given, from.Cloud)
	initProvider, initUpgradeErr := k.Upgrade(init, from.Cloud)
	s.ForProvider, s.InitProvider, s.written = forProvider.Values, initProvider.Values, forProvider.Written
	s.Arguments = values.Overlay(s.InitProvider, s.ForProvider)
	k.FillTenant(s.Arguments, from.Cloud.OwnTenant)
	s.Ignored = slices.Clip(slices.Sorted(slices.Values(slices.Concat(forProvider.Ignored, inInit(initProvider.Ignored)))))
	s.Unenforced = slices.Concat(forProvider.Unenforced, inInit(initProvider.Unenforced))

	var elsewhereErr, asFoundErr, filesErr error
	s.Elsewhere, elsewhereErr = fieldsIn(k, o, managed.IgnoreChanges)
	s.AsFound, asFoundErr = fieldsIn(k, o, managed.AsFound)
	unread, givenErr := s.excuse(k, givenErr, from.Seen)
	s.Lacking = failure.Invalid(errors.Join(unread, s.blanks(k)))
	if o.Namespaced() && !from.AllowTenantFiles {
		filesErr = RefuseFiles(k, s.Arguments)
	}
	s.UpgradeErr = failure.Invalid(errors.Join(upgradeErr, initUpgradeErr))
	s.Err = failure.Invalid(errors.Join(givenErr, initErr, nameErr, upgradeErr, initUpgradeErr, elsewhereErr, asFoundErr, filesErr))
	return s
}

// fieldsIn reads an annotation that lists fields.
func fieldsIn(k *kind.Kind, o managed.Object, annotation string) (diff.Elsewhere, error) {
	fields, err := diff.ParseElsewhere(k, o.GetAnnotations()[annotation])
	if err != nil {
		return nil, fmt.Errorf("the annotation %s: %w", annotation, err)
	}
	return fields, nil
}

// inInit moves notes that start with a field of forProvider to its twin in initProvider.
func inInit(notes []string) []string {
	for i, note := range notes {
		notes[i] = strings.Replace(note, kind.ForProvider, "spec.initProvider", 1)
	}
	return notes
}

// Part converts a part of forProvider, without Secrets or requests. What can't be
// converted is reported for the spec as a whole.
func Part(k *kind.Kind, forProvider map[string]any) values.Block {
	given, _ := k.FromSpec(forProvider, kind.ForProvider, nil)
	out, _ := k.Upgrade(given, declare.Offline())
	return out.Values
}

// Reword names the fields in a text as the manifest does, where it has their former names.
func (s Spec) Reword(text string) string {
	for successor, former := range s.written {
		if !strings.Contains(text, former) {
			text = regexp.MustCompile(regexp.QuoteMeta(successor)+`\b`).ReplaceAllLiteralString(text, former)
		}
	}
	return text
}

// addExternalName adds the arguments that the external name gives.
func addExternalName(k *kind.Kind, to values.Block, externalName string) error {
	former := k.FormerName(externalName)
	for name, value := range former {
		if values.String(to, name) == "" {
			to[name] = value
		}
	}
	if argument := k.Declared.Identity.Argument; argument != "" && former == nil {
		values.Set(to, argument, externalName)
		if err := k.Fields.Find(argument).Vet(externalName); err != nil {
			return &kind.FieldError{Path: kind.ExternalName, Err: err}
		}
	}
	return nil
}

// RefuseFiles fails if the arguments name a file of the provider's pod.
func RefuseFiles(k *kind.Kind, arguments values.Block) error {
	for path, declared := range k.Declared.Fields {
		parent, name := values.Split(path)
		for _, b := range values.BlocksAt(arguments, parent) {
			if declared.LocalFile && !values.IsZero(b[name]) {
				return fmt.Errorf("%s names a file in the provider's pod, which a namespaced object may not do unless the provider runs with --%s",
					k.ManifestPath(path), configuration.FlagAllowTenantFiles)
			}
		}
	}
	return nil
}
