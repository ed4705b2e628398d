package gateway

import (
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"

	"madang/internal/fault"
)

const (
	cachedDocuments = 1024
	// maxCachedDocumentBytes keeps the cache small in bytes too. Longer documents mostly hold an
	// article as a literal, and never come again.
	maxCachedDocumentBytes = 8 << 10

	// maxNesting bounds brackets of every kind, since validation reads a value again at each level.
	maxNesting = 100
	// maxNameBytes bounds the search for what a misspelt name might have meant.
	maxNameBytes = 200
)

// documents parses and validates GraphQL text, and spares a known text from that.
type documents struct {
	schema *ast.Schema
	limits Limits
	valid  *lru.Cache[string, *ast.QueryDocument]
}

func newDocuments(schema *ast.Schema, limits Limits) (*documents, error) {
	valid, err := lru.New[string, *ast.QueryDocument](cachedDocuments)
	return &documents{schema: schema, limits: limits, valid: valid}, err
}

func (d *documents) load(text string) (*ast.QueryDocument, gqlerror.List) {
	if document, ok := d.valid.Get(text); ok {
		return document, nil
	}
	source := &ast.Source{Input: text}
	if err := d.screen(source); err != nil {
		return nil, asList(err)
	}
	document, err := parser.ParseQuery(source)
	if err != nil {
		return nil, asList(err)
	}
	if len(document.Operations) == 0 {
		return nil, asList(fault.New(fault.BadUserInput, "no operation provided"))
	}
	if errs := validate(d.schema, document, d.limits.MaxFields); errs != nil {
		return nil, errs
	}
	if len(text) <= maxCachedDocumentBytes {
		d.valid.Add(text, document)
	}
	return document, nil
}

// screen refuses text that would be costly even to parse and validate.
func (d *documents) screen(source *ast.Source) error {
	tokens, nesting := lexer.New(source), 0
	for range d.limits.MaxTokens + 1 {
		token, err := tokens.ReadToken()
		if err != nil {
			return err
		}
		switch token.Kind { //nolint:exhaustive // The others only count.
		case lexer.EOF:
			return nil
		case lexer.BraceL, lexer.BracketL, lexer.ParenL:
			if nesting++; nesting > maxNesting {
				return fault.TooCostly("--max-depth", "the operation nests more than %d brackets", maxNesting)
			}
		case lexer.BraceR, lexer.BracketR, lexer.ParenR:
			nesting--
		case lexer.Name:
			if len(token.Value) > maxNameBytes {
				return fault.New(fault.QueryTooCostly, "a name is over %d characters", maxNameBytes)
			}
		}
	}
	return fault.TooCostly("--max-tokens", "the operation has more than %d tokens", d.limits.MaxTokens)
}
