package mangle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// respelt changes the letter case of every type in an ID. It writes the group's name in upper case, as
// Compute does, and other names in lower case, as Monitor does. Any other text stays.
func respelt(id string) string {
	if lower := strings.ToLower(id); !strings.HasPrefix(lower, "/subscriptions/") && !strings.HasPrefix(lower, "/providers/") {
		return id
	}
	segments := strings.Split(id, "/")
	for i, segment := range segments {
		switch lower := strings.ToLower(segment); {
		case i > 0 && segments[i-1] == "resourcegroups":
			segments[i] = strings.ToUpper(segment)
		case i%2 == 1 && segment == lower && lower != "resourcegroups":
			segments[i] = capitalised(segment)
		default:
			segments[i] = lower
		}
	}
	return strings.Join(segments, "/")
}

func capitalised(word string) string {
	first := min(1, len(word))
	return strings.ToUpper(word[:first]) + word[first:]
}

var regionWord = regexp.MustCompile(`north|south|east|west|central|\d+`)

// displayName turns "westeurope" into "West Europe". Anything but a region stays.
func displayName(location string) string {
	if location != "global" && !slices.Contains(arm.Regions, location) {
		return location
	}
	words := strings.Fields(regionWord.ReplaceAllString(location, " $0 "))
	for i, word := range words {
		words[i] = capitalised(word)
	}
	return strings.Join(words, " ")
}
