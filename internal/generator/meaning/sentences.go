package meaning

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	abbreviation = regexp.MustCompile(`(?i)\b(?:e\.?g|i\.?e|ex|vs|incl|approx|min|max)\.$`)
	// runOn finds the stock sentences that pages append without a full stop.
	runOn = regexp.MustCompile("([`\\w)])[,.]? ?(Changing this |Defaults to |Possible values |Conflicts with )")
	// strayStop finds a full stop in the middle of a sentence.
	strayStop = regexp.MustCompile(`\. which `)
)

// sentences splits a text. No sentence ends inside code or parentheses.
func sentences(text string) (all []string) {
	text = runOn.ReplaceAllString(strayStop.ReplaceAllString(strings.TrimSpace(text), ", which "), "$1. $2")
	paired := strings.Count(text, "(") == strings.Count(text, ")")
	start, depth, inCode := 0, 0, false
	for i, c := range text {
		switch {
		case c == '`':
			inCode = !inCode
		case inCode:
		case c == '(' && paired:
			depth++
		case c == ')' && paired:
			depth--
		case c == ' ' && depth <= 0 && strings.ContainsAny(text[i-1:i], ".?!") && !abbreviation.MatchString(text[max(i-8, 0):i]):
			if next, _ := utf8.DecodeRuneInString(text[i+1:]); unicode.IsUpper(next) || next == '`' || unicode.IsLower(next) && !strings.HasSuffix(text[:i], "etc.") {
				all, start = append(all, text[start:i]), i+1
			}
		}
	}
	if start < len(text) {
		all = append(all, text[start:])
	}
	return all
}

var ordinaryWord = regexp.MustCompile(`^[a-z]+\b[ ,]`)

// finished gives a sentence its capital and its full stop.
func finished(sentence string) string {
	sentence = strings.Trim(strings.ReplaceAll(sentence, lostLink, ""), " ,;:-")
	if ordinaryWord.MatchString(sentence) && !strings.HasPrefix(sentence, "e.g") {
		sentence = strings.ToUpper(sentence[:1]) + sentence[1:]
	}
	if !strings.ContainsFunc(sentence, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }) {
		return ""
	}
	if strings.ContainsAny(sentence[len(sentence)-1:], ".?!") {
		return sentence
	}
	return sentence + "."
}
