package facts

import (
	"regexp"
	"strings"
)

// regionWord matches the words that regions' names are made of. A longer word comes before one that it starts with.
var regionWord = regexp.MustCompile(`^(southeast|north|south|east|west|central|usgov|usdod|us|uk|uae|euap|jio|new|\d|` +
	`africa|arizona|asia|australia|austria|belgium|brazil|canada|chile|china|denmark|europe|france|germany|global|india|indonesia|` +
	`israel|italy|japan|korea|malaysia|mexico|norway|poland|qatar|spain|sweden|switzerland|texas|virginia|zealand)`)

var regionAcronyms = map[string]string{"us": "US", "uk": "UK", "uae": "UAE", "euap": "EUAP", "usgov": "USGov", "usdod": "USDoD"}

func canonicalRegion(region string) string {
	return strings.ToLower(strings.ReplaceAll(region, " ", ""))
}

// displayRegion turns "westus2" into "West US 2". It returns any other text as it is.
func displayRegion(region string) string {
	var words []string
	for rest := canonicalRegion(region); rest != ""; {
		word := regionWord.FindString(rest)
		if word == "" {
			return region
		}
		rest = rest[len(word):]
		if acronym := regionAcronyms[word]; acronym != "" {
			words = append(words, acronym)
		} else {
			words = append(words, strings.ToUpper(word[:1])+word[1:])
		}
	}
	return strings.Join(words, " ")
}
