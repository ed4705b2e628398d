package upload_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/upload"
	"madang/internal/ids"
	"madang/internal/text/markdown"
)

const ann, bob, nobody ids.ID = 1, 2, 0

func TestNameTellsItsUploaderSizeAndFiles(t *testing.T) {
	name := upload.New(ann, 640, 480, "image/webp")
	assert.NotEqual(t, name, upload.New(ann, 640, 480, "image/webp"))
	assert.LessOrEqual(t, len(upload.New(ann, 500_000, 500_000, "image/webp")), 64, "the width of its column")
	assert.Equal(t, []bool{true, false, false}, []bool{name.IsBy(ann), name.IsBy(bob), name.IsBy(nobody)})
	width, height := name.Size()
	assert.Equal(t, []int{640, 480}, []int{width, height})
	for _, variant := range upload.Variants {
		parsed, parsedVariant, ok := upload.Parse(name.URL(variant))
		assert.Equal(t, []any{name, variant, true}, []any{parsed, parsedVariant, ok})
	}
	assert.Empty(t, upload.At(name.URL(upload.Thumbnail)))
}

// Names are in posts and archives, so the hash can never change.
func TestStoredNameStaysItsUploaders(t *testing.T) {
	assert.True(t, upload.Name("aaaaaaaaaaaaaaaaaaaaaaaaaadv5pbebphm4l4-4x3.png").IsBy(ann))
}

func TestAlteredNameIsNotItsUploaders(t *testing.T) {
	address := upload.New(ann, 640, 480, "image/png").URL(upload.Full)
	for i := range address {
		for _, other := range "2a/" {
			if altered := address[:i] + string(other) + address[i+1:]; altered != address {
				assert.False(t, upload.At(altered).IsBy(ann), altered)
			}
		}
	}
	for _, other := range []string{"", "/media/", address + "\n", address + "?x", address + "/../x", "https://example.com" + address, strings.ToUpper(address)} {
		_, _, ok := upload.Parse(other)
		assert.False(t, ok, other)
	}
}

func html(t *testing.T, author ids.ID, body string) string {
	rendered, err := markdown.CachedHTML(t.Context(), body, upload.ImagesOf(author, body))
	require.NoError(t, err)
	return rendered
}

func TestOneBodyShowsAnImageForItsUploaderAndALinkForOthers(t *testing.T) {
	address := upload.New(ann, 640, 480, "image/jpeg").URL(upload.Full)
	body := `![a "cat"](` + address + ")"
	image := `<p><img src="` + address + `" alt="a &quot;cat&quot;" width="640" height="480" loading="lazy" referrerpolicy="no-referrer"></p>` + "\n"
	assert.Equal(t, image, html(t, ann, body))
	assert.Equal(t, `<p><a href="`+address+`" rel="nofollow ugc noopener">a &quot;cat&quot;</a></p>`+"\n", html(t, bob, body))
	assert.Equal(t, image, html(t, nobody, body), "a post that has lost its author")
	assert.NotContains(t, html(t, nobody, "![](/media/../graphql)"), "<img")
}

func TestPostUsesExactlyTheUploadsThatItShows(t *testing.T) {
	own, attached, foreign := upload.New(ann, 4, 3, "image/png"), upload.New(ann, 4, 3, "image/png"), upload.New(bob, 4, 3, "image/png")
	for markup, shows := range map[string]bool{
		"![](OWN)": true, "[![](OWN)](https://example.com)": true, "![a][1]\n\n[1]: OWN": true, "> - ![](<OWN> 'title') ![](OWN)": true,
		"[a](OWN)": false, "OWN": false, "`![](OWN)`": false, "```\n![](OWN)\n```": false, "![](FOREIGN)": false,
		"![](OWN.thumb)": false, "![![](OWN)](https://example.com/a.png)": false,
	} {
		body := strings.NewReplacer("OWN", own.URL(upload.Full), "FOREIGN", foreign.URL(upload.Full)).Replace(markup)
		want := []upload.Name{attached}
		if shows {
			want = append(want, own)
		}
		assert.Equal(t, want, upload.InPost(ann, body, []string{"https://example.com/a.png", attached.URL(upload.Full)}), markup)
		assert.Equal(t, shows, strings.Contains(html(t, ann, body), `src="/media/`), markup)
	}
}

func TestExcerptHasDescriptionsAndNoAddresses(t *testing.T) {
	address := upload.New(ann, 4, 3, "image/png").URL(upload.Full)
	assert.Equal(t, "Look: a cat", upload.Excerpt("![]("+address+")\nLook: ![a cat]("+address+")"))
}
