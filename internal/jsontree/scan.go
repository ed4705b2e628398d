package jsontree

import (
	"errors"
	"strings"
	"unicode/utf8"
)

// maxDepth bounds the stack. It is well above what the gateway lets an operation or its variables nest.
const maxDepth = 10_000

// ErrMalformed quotes nothing, since the text may hold a password or a token.
var ErrMalformed = errors.New("it is not JSON")

// scanner checks the grammar. After a failure it is at the end of the text, where every loop stops.
type scanner struct {
	text      string
	at, depth int
	failed    bool
}

func (s *scanner) fail() { s.failed, s.at = true, len(s.text) }

func (s *scanner) finish() error {
	if s.peek(); s.failed || s.at < len(s.text) {
		return ErrMalformed
	}
	return nil
}

// peek passes over white space, and returns the next byte, or zero at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// eachMember reads the object or the array that comes next. visit must read each member's value.
func (s *scanner) eachMember(visit func(key string)) {
	bracket := s.peek()
	s.at++
	if s.depth++; s.depth > maxDepth {
		s.fail()
	}
	for first := true; !s.failed && !s.take(closing(bracket)); first = false {
		if !first && !s.take(',') {
			s.fail()
		}
		if bracket == '{' {
			visit(s.key())
		} else {
			visit("")
		}
	}
	s.depth--
}

func (s *scanner) key() string {
	if s.peek() == '"' {
		// Nearly every key is a short name, which is quicker to pass over byte by byte.
		end := s.at + 1
		for end < len(s.text) && isPlainASCII(s.text[end]) {
			end++
		}
		if name := s.text[s.at+1 : end]; strings.HasPrefix(s.text[end:], `":`) {
			s.at = end + len(`":`)
			return name
		}
		if raw := s.scalar(); s.take(':') {
			return unquote(raw)
		}
	}
	s.fail()
	return ""
}

func isPlainASCII(c byte) bool { return c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' }

// scalar returns the JSON of the scalar that comes next, or a null if there is none.
func (s *scanner) scalar() string {
	first, rest, length := s.peek(), s.text[s.at:], 0
	switch {
	case first == '"':
		length = stringLength(rest)
	case strings.HasPrefix(rest, "null"), strings.HasPrefix(rest, "true"):
		length = len("null")
	case strings.HasPrefix(rest, "false"):
		length = len("false")
	default:
		length = numberLength(rest)
	}
	if length == 0 {
		s.fail()
		return "null"
	}
	s.at += length
	return rest[:length]
}

// stringLength is zero unless the text starts with a whole string.
func stringLength(text string) int {
	for at := 1; ; {
		at += Unescaped(text[at:])
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, `"`):
			return at + 1
		case len(rest) >= 2 && rest[0] == '\\' && strings.IndexByte(`"\/bfnrt`, rest[1]) >= 0:
			at += len(`\n`)
		case len(rest) >= 6 && rest[:2] == `\u` && strings.Trim(rest[2:6], "0123456789abcdefABCDEF") == "":
			at += len(`\u0000`)
		default:
			return 0
		}
	}
}

// Unescaped is how many of the text's first bytes can stand in a JSON string as they are.
func Unescaped(text string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	at := 0
	// Eight bytes at a time. Subtracting from a byte sets its high bit if it was lower, so this finds a
	// byte below the space, and one that XOR has made zero.
	for ; len(text)-at >= 8; at += 8 {
		b := text[at : at+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if ((word-ones*' ')|((word^ones*'"')-ones)|((word^ones*'\\')-ones))&^word&highs != 0 {
			break
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// numberLength is zero unless the text starts with a number.
func numberLength(text string) int {
	rest := strings.TrimPrefix(text, "-")
	rest, ok := strings.CutPrefix(rest, "0")
	if !ok {
		rest, ok = cutDigits(rest)
	}
	if ok && strings.HasPrefix(rest, ".") {
		rest, ok = cutDigits(rest[1:])
	}
	if ok && len(rest) > 1 && (rest[0] == 'e' || rest[0] == 'E') {
		if rest = rest[1:]; rest[0] == '+' || rest[0] == '-' {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest)
	}
	if !ok {
		return 0
	}
	return len(text) - len(rest)
}

func cutDigits(text string) (rest string, found bool) {
	at := 0
	for at < len(text) && '0' <= text[at] && text[at] <= '9' {
		at++
	}
	return text[at:], at > 0
}
