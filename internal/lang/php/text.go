package php

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Space is the characters that PHP's trim removes.
const Space = " \t\n\r\x00\v"

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return c >= utf8.RuneSelf })
}

// Upper is mb_strtoupper: ß becomes SS.
func Upper(s string) string {
	if isASCII(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

// Lower is mb_strtolower.
func Lower(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und, cases.HandleFinalSigma(false)).String(s)
}

// Title is mb_convert_case's title case: a word starts after any character that
// has no case, except marks and the punctuation found inside words.
func Title(s string) string {
	inWord := false
	return strings.Map(func(c rune) rune {
		mapped := unicode.ToTitle(c)
		if inWord {
			mapped = unicode.ToLower(c)
		}
		if !strings.ContainsRune("'.:·‘’", c) && !unicode.In(c, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) {
			inWord = unicode.In(c, unicode.Lu, unicode.Ll, unicode.Lt)
		}
		return mapped
	}, s)
}

var htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#039;")

// EscapeHTML is htmlspecialchars with ENT_QUOTES.
func EscapeHTML(s string) string { return htmlEscaper.Replace(s) }

// EncodeURL is rawurlencode: it leaves only what means nothing anywhere in a URL, and writes a space as %20.
func EncodeURL(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

var (
	htmlTag = regexp.MustCompile(`(?s)<!--.*?(?:-->|$)|<\?.*?(?:\?>|$)|<$|<(?:>|[^\s>](?:"[^"]*"?|'[^']*'?|<[^\s<>][^<>]*>|[^>"'])*>?)|\x00`)
	tagName = regexp.MustCompile(`^</?([^\s/>]+)`)
)

// StripTags is strip_tags. It keeps the tags that allowed lists, as "<b><i>".
func StripTags(s, allowed string) string {
	kept := map[string]bool{}
	for name := range strings.FieldsFuncSeq(strings.ToLower(allowed), func(c rune) bool { return c == '<' || c == '>' }) {
		kept[name] = true
	}
	return htmlTag.ReplaceAllStringFunc(s, func(tag string) string {
		if name := tagName.FindStringSubmatch(tag); name != nil && kept[strings.ToLower(name[1])] {
			return tag
		}
		return ""
	})
}
