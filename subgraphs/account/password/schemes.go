package password

import (
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/bcrypt"
)

// matcher reports whether one hash was made from a password.
type matcher func(password []byte) bool

// argon2Pattern allows up to a gigabyte, 99 passes and 99 lanes, as archives always have.
var argon2Pattern = regexp.MustCompile(`^\$argon2(id|i)\$v=19\$m=([1-9]\d{0,5}),t=([1-9]\d?),p=([1-9]\d?)\$([A-Za-z0-9+/]{11,86})\$([A-Za-z0-9+/]{22,86})$`)

// IsBearable is IsHash for a hash that is new to the site. It also refuses argon2 that could keep others from signing in.
func IsBearable(stored string) bool {
	const maxKiB, maxKiBOfAllPasses = 256 << 10, 1 << 20
	if parts := argon2Pattern.FindStringSubmatch(stored); parts != nil {
		return number(parts[2]) <= maxKiB && number(parts[2])*number(parts[3]) <= maxKiBOfAllPasses && IsHash(stored)
	}
	return IsHash(stored)
}

// schemes is the kinds of hash. Each bounds its cost, since anyone may try a password against any hash.
var schemes = []struct {
	pattern *regexp.Regexp
	// read takes the pattern's groups, and gives nil if they are out of bounds.
	read func(parts []string) matcher
}{
	{argon2Pattern, readArgon2},
	{regexp.MustCompile(`^\$2[aby]\$(?:0[4-9]|1[0-4])\$[./A-Za-z0-9]{53}$`), readBcrypt},
	// The character after the prefix is the logarithm of the rounds, from 7 to 20.
	{regexp.MustCompile(`^\$[PH]\$([5-9A-I])([./A-Za-z0-9]{8})([./A-Za-z0-9]{22})$`), readPHPass},
	{regexp.MustCompile(`^sha256:([1-9]\d{0,5}):([!-9;-~]{1,100}):([A-Za-z0-9+/=]{22,88})$`), readGnuboard},
}

// parse gives nil for a hash of no known kind.
func parse(stored string) matcher {
	for _, scheme := range schemes {
		if parts := scheme.pattern.FindStringSubmatch(stored); parts != nil {
			return scheme.read(parts)
		}
	}
	return nil
}

// number reads digits that a pattern has bounded.
func number(digits string) uint32 {
	n, _ := strconv.ParseUint(digits, 10, 32)
	return uint32(n)
}

func isSame(a, b []byte) bool { return subtle.ConstantTimeCompare(a, b) == 1 }

func readArgon2(parts []string) matcher {
	salt, badSalt := base64.RawStdEncoding.DecodeString(parts[5])
	key, badKey := base64.RawStdEncoding.DecodeString(parts[6])
	if badSalt != nil || badKey != nil {
		return nil
	}
	derive := argon2.IDKey
	if parts[1] == "i" {
		derive = argon2.Key
	}
	return func(password []byte) bool {
		return isSame(key, derive(password, salt, number(parts[3]), number(parts[2]), uint8(number(parts[4])), uint32(len(key))))
	}
}

func readBcrypt(parts []string) matcher {
	return func(password []byte) bool { return bcrypt.CompareHashAndPassword([]byte(parts[0]), password) == nil }
}

var addSlashes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`)

// orSlashed is for the forums in PHP that trim a password and escape its quotes, as they do all input, before they hash it.
func orSlashed(matches matcher) matcher {
	return func(password []byte) bool {
		slashed := addSlashes.Replace(strings.TrimSpace(string(password)))
		return matches(password) || slashed != string(password) && matches([]byte(slashed))
	}
}

const phpassDigits = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// readPHPass is for the portable hashes of WordPress and phpBB.
func readPHPass(parts []string) matcher {
	return orSlashed(func(password []byte) bool {
		sum := md5.Sum(append([]byte(parts[2]), password...))
		input := append(make([]byte, md5.Size), password...)
		for range 1 << strings.Index(phpassDigits, parts[1]) {
			copy(input, sum[:])
			sum = md5.Sum(input)
		}
		return isSame([]byte(parts[3]), encodePHPass(sum[:]))
	})
}

// encodePHPass is like base64, but takes the lowest bits first.
func encodePHPass(data []byte) (text []byte) {
	value, bits := 0, 0
	for _, b := range data {
		for value, bits = value|int(b)<<bits, bits+8; bits >= 6; value, bits = value>>6, bits-6 {
			text = append(text, phpassDigits[value&63])
		}
	}
	return append(text, phpassDigits[value])
}

// readGnuboard uses the salt as it is written, though that looks like base64.
func readGnuboard(parts []string) matcher {
	key, err := base64.StdEncoding.DecodeString(parts[3])
	if err != nil {
		return nil
	}
	return orSlashed(func(password []byte) bool {
		derived, err := pbkdf2.Key(sha256.New, string(password), []byte(parts[2]), int(number(parts[1])), len(key))
		return err == nil && isSame(key, derived)
	})
}
