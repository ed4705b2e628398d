package mail_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/mail"
)

func TestBadSettingNamesItsFlagAndNoPassword(t *testing.T) {
	t.Parallel()
	const server, from, public = "smtp://site:secret@mail.example", "Madang <noreply@madang.example>", "https://madang.example"
	for _, good := range []mail.Settings{{}, {PublicURL: public}, {SMTP: server, MailFrom: from, PublicURL: public}} {
		require.NoError(t, good.Check())
	}
	for _, c := range []struct{ flag, server, from, public string }{
		{"--smtp must", "mail.example:25", from, public},
		{"--smtp must", "https://mail.example", from, public},
		{"--smtp must", server + ":70000", from, public},
		{"--smtp must", server + "?tls=off", from, public},
		{"--smtp must", "smtp://site:secret/@mail.example", from, public},
		{"needs --smtp", "", from, public},
		{"needs --mail-from", server, "", public},
		{"needs --mail-from", server, from + "\r\nBcc: bob@madang.example", public},
		{"needs --public-url", server, from, ""},
		{"--public-url must", server, from, "madang.example"},
		{"--public-url must", "", "", public + "/#"},
		{"--public-url must", server, from, "https://site:secret@madang.example"},
	} {
		err := mail.Settings{SMTP: c.server, MailFrom: c.from, PublicURL: c.public}.Check()
		require.ErrorContains(t, err, c.flag, c)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestOnlyThisMachineCountsAsLoopback(t *testing.T) {
	t.Parallel()
	for host, want := range map[string]bool{"localhost": true, "127.0.0.2": true, "[::1]": true, "localhost.example": false, "192.0.2.1": false} {
		assert.Equal(t, want, senderTo(t, "smtp://"+host).IsLoopback(), host)
	}
}

func TestAddressHasOneSpelling(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{"Ann.O'Neil+x@Madang.example": "Ann.O'Neil+x@Madang.example", "ann@bücher.example": "ann@xn--bcher-kva.example"} {
		address, err := mail.ParseAddress(typed)
		require.NoError(t, err)
		assert.Equal(t, want, address)
	}
	for _, bad := range []string{
		"", "ann", "ann@", "@madang.example", "ann@madang", "ann@madang.example.", "a..b@madang.example", "ann@[127.0.0.1]", "봄날@madang.example",
		"Ann <" + ann + ">", `"ann"@madang.example`, ann + ",bob@madang.example", ann + "\n", ann + " (Ann)",
		strings.Repeat("a", 65) + "@madang.example", "ann@" + strings.Repeat("a.", 125) + "example",
	} {
		_, err := mail.ParseAddress(bad)
		assert.Error(t, err, bad)
	}
}

func TestLanguageIsTheReadersFirstThatMailHas(t *testing.T) {
	t.Parallel()
	for header, want := range map[string]mail.Language{
		"ko-KR,ko;q=0.9,en;q=0.8": mail.Korean, "ko;q=0.5,en-GB": mail.English, "ja,ko;q=0.8": mail.Korean, "ja": "", "*": "", "": "", ";;": "",
	} {
		assert.Equal(t, want, mail.LanguageOf(header), header)
	}
}
