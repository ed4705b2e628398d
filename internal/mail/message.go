package mail

import (
	"cmp"
	"crypto/rand"
	_ "embed" // for the layout
	"errors"
	"html/template"
	netmail "net/mail"
	"strings"
	"unicode"

	gomail "github.com/wneessen/go-mail"
)

// Message is one mail to one person. All its text is plain, and may come from users.
type Message struct {
	To string
	// Site is the site's name. It heads the mail, and names the sender unless --mail-from does.
	Site     string
	Language Language
	Subject  string
	Body     []Paragraph
	// Footer is the small print.
	Footer []Paragraph
	// Unsubscribe is a URL that stops such mail when it gets a POST, as in RFC 8058. It is optional.
	Unsubscribe string
}

// Paragraph is some text, a quotation and a link, in that order. Each is optional.
type Paragraph struct {
	Text, Quote string
	// Link comes from Sender.Link. The HTML part shows Label in its place, if there is one.
	Link, Label string
}

//go:embed layout.html
var layoutSource string

var layout = template.Must(template.New("mail").Parse(layoutSource))

func (s *Sender) compose(m Message) (*gomail.Msg, error) {
	to, err := ParseAddress(m.To)
	if err != nil {
		return nil, err
	}
	m.Site, m.Subject = oneLine(m.Site), oneLine(m.Subject)
	composed := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	composed.FromMailAddress(&netmail.Address{Name: cmp.Or(s.from.Name, m.Site), Address: s.from.Address})
	composed.ToMailAddress(&netmail.Address{Address: to})
	composed.Subject(m.Subject)
	composed.SetMessageIDWithValue(rand.Text() + "@" + s.public.Hostname())
	composed.SetGenHeader("Auto-Submitted", "auto-generated") // No out-of-office reply should answer it.
	composed.SetGenHeader(gomail.HeaderContentLang, string(m.Language))
	if m.Unsubscribe != "" {
		if strings.ContainsFunc(m.Unsubscribe, func(r rune) bool { return r <= ' ' || r > '~' || r == '<' || r == '>' }) {
			return nil, errors.New("the link to unsubscribe is not a URL")
		}
		// Preformatted, because some mail programs miss a URL that is folded onto a line of its own.
		composed.SetGenHeaderPreformatted(gomail.HeaderListUnsubscribe, "<"+m.Unsubscribe+">")
		composed.SetGenHeader(gomail.HeaderListUnsubscribePost, "List-Unsubscribe=One-Click")
	}
	composed.SetBodyString(gomail.TypeTextPlain, m.plainText())
	return composed, composed.AddAlternativeHTMLTemplate(layout, m)
}

// oneLine makes text fit for a header. It also breaks up "=?", with which text could pass for an encoded word.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.ReplaceAll(strings.Join(words, " "), "=?", "= ?")
}

func (m Message) plainText() string {
	var text strings.Builder
	for _, p := range m.Body {
		text.WriteString(p.plainText() + "\n")
	}
	text.WriteString("-- \n" + m.Site + "\n")
	for _, p := range m.Footer {
		text.WriteString(p.plainText())
	}
	return text.String()
}

func (p Paragraph) plainText() (text string) {
	if p.Text != "" {
		text = p.Text + "\n"
	}
	if p.Quote != "" {
		text += "> " + strings.ReplaceAll(p.Quote, "\n", "\n> ") + "\n"
	}
	if p.Link != "" && p.Label != "" {
		text += p.Label + ":\n"
	}
	if p.Link != "" {
		text += p.Link + "\n"
	}
	return text
}
