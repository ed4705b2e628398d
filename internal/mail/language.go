package mail

import "golang.org/x/text/language"

// Language is one that mail is written in. Its text is stored.
type Language string

// The languages.
const (
	English Language = "en"
	Korean  Language = "ko"
)

// LanguageOf picks the first choice that mail is written in, from an Accept-Language header or a single tag.
// It is empty if there is none.
func LanguageOf(accepted string) Language {
	tags, _, _ := language.ParseAcceptLanguage(accepted) // A malformed header has no tags.
	for _, tag := range tags {
		base, _, _ := tag.Raw()
		if known := Language(base.String()); known == English || known == Korean {
			return known
		}
	}
	return ""
}
