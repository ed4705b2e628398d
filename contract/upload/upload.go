// Package upload reads and writes the addresses of uploaded images.
//
// An upload's name holds a random part, a hash that ties the name to its uploader, and the image's size and
// type. So whose an address is, how large its image is and where its thumbnail is are all pure functions:
// posts are checked and rendered with no call to media, also while that is down.
//
// The hash has no secret, so anyone can work out a name that counts as their own. That gains them nothing.
// Files are found by the whole name, and a name that was made up or altered finds none.
package upload

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"madang/internal/ids"
)

// Prefix starts the address of every upload.
const Prefix = "/media/"

// Name identifies an upload. It is ASCII in lower case, safe in a path, and at most 64 bytes long.
// The empty name stands for none, and its addresses are empty too.
type Name string

// Variant is one of the files that an upload has. Its value ends that file's address.
type Variant string

// The variants. The small ones are JPEG or PNG, whatever the name's extension is.
const (
	Full      Variant = ""
	Thumbnail Variant = ".thumb"
	Avatar    Variant = ".avatar"
)

// Variants lists the files of an upload.
var Variants = []Variant{Full, Thumbnail, Avatar}

const (
	randomLength = 26 // 130 bits
	hashLength   = 13 // 65 bits
)

var (
	// The parts are the random one with the hash, the width, the height and the extension.
	nameShape  = regexp.MustCompile(`^[a-z2-7]{39}-([1-9]\d{0,5})x([1-9]\d{0,5})\.(?:jpg|png|gif|webp)$`)
	extensions = map[string]string{"image/jpeg": "jpg", "image/png": "png", "image/gif": "gif", "image/webp": "webp"}
)

// New makes a name that cannot be guessed. The media type is that of JPEG, PNG, GIF or WebP.
func New(uploader ids.ID, width, height int, mediaType string) Name {
	random := strings.ToLower(rand.Text()[:randomLength])
	rest := fmt.Sprintf("-%dx%d.%s", width, height, extensions[mediaType])
	return Name(random + hash(uploader, random, rest) + rest)
}

func hash(uploader ids.ID, random, rest string) string {
	sum := sha256.Sum256([]byte(uploader.String() + random + rest))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:hashLength])
}

// Parse reads the address of any of an upload's files.
func Parse(address string) (Name, Variant, bool) {
	file, ok := strings.CutPrefix(address, Prefix)
	if !ok {
		return "", Full, false
	}
	for _, variant := range Variants {
		if name, ok := strings.CutSuffix(file, string(variant)); ok && nameShape.MatchString(name) {
			return Name(name), variant, true
		}
	}
	return "", Full, false
}

// At gives the upload whose full image is at address, or else the empty name.
func At(address string) Name {
	if name, variant, _ := Parse(address); variant == Full {
		return name
	}
	return ""
}

// URL is the address of one of the upload's files, relative to the site.
func (n Name) URL(variant Variant) string {
	if n == "" {
		return ""
	}
	return Prefix + string(n) + string(variant)
}

// Size is that of the full image, in pixels.
func (n Name) Size() (width, height int) {
	if parts := nameShape.FindStringSubmatch(string(n)); parts != nil {
		width, _ = strconv.Atoi(parts[1]) // The shape allows only short numbers.
		height, _ = strconv.Atoi(parts[2])
	}
	return width, height
}

// IsBy reports whether the name was made for this uploader.
func (n Name) IsBy(uploader ids.ID) bool {
	const end = randomLength + hashLength
	name := string(n)
	return len(name) > end && name[randomLength:end] == hash(uploader, name[:randomLength], name[end:])
}

// ShowsFor reports whether a post by author shows the upload as an image. A post that has lost its author
// shows any, as there is no longer an ID to check. That reveals nothing: media decides who gets the file.
func (n Name) ShowsFor(author ids.ID) bool {
	return n != "" && (author == 0 || n.IsBy(author))
}
