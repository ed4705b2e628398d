package gateway

import (
	"context"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"

	"madang/internal/budget"
	"madang/internal/fault"
	"madang/internal/lru"
)

const (
	cachedDocumentBytes = 16 << 20
	// maxCachedText keeps out documents that hold a long text as a literal, and never come again.
	maxCachedText = 8 << 10

	// maxNesting bounds brackets of every kind, since validation reads a value again at each level.
	maxNesting = 100
	// maxNameBytes bounds the search for what a misspelt name might have meant.
	maxNameBytes = 200
)

// documents parses and validates GraphQL text, and spares a known text from that.
type documents struct {
	schema *ast.Schema
	limits Limits
	valid  *lru.Cache[string, document]
}

type document struct {
	*ast.QueryDocument
	// weight is about the memory that it takes.
	weight int
}

func newDocuments(schema *ast.Schema, limits Limits) *documents {
	return &documents{schema: schema, limits: limits, valid: lru.New[string, document](cachedDocumentBytes)}
}

func (d *documents) parse(ctx context.Context, text string) (parsed document, errs gqlerror.List) {
	// Cloned, since the text of a GET may be a slice of a much longer URL.
	source := &ast.Source{Input: strings.Clone(text)}
	tokens, err := d.screen(source)
	if err != nil {
		return parsed, asList(err)
	}
	parsed.weight = tokens*tokenBytes + len(text)
	if err := budget.Spend(ctx, parsed.weight); err != nil {
		return parsed, asList(err)
	}
	if parsed.QueryDocument, err = parser.ParseQuery(source); err != nil {
		return parsed, asList(err)
	}
	if len(parsed.Operations) == 0 {
		return parsed, asList(fault.New(fault.InvalidRequest, "no operation provided"))
	}
	errs = validate(d.schema, parsed.QueryDocument, d.limits.MaxFields)
	if errs == nil && len(text) <= maxCachedText {
		d.valid.Add(source.Input, parsed, parsed.weight)
	}
	return parsed, errs
}

// screen counts the tokens, and refuses text that would be costly even to parse and validate.
func (d *documents) screen(source *ast.Source) (int, error) {
	tokens, nesting := lexer.New(source), 0
	for count := range d.limits.MaxTokens + 1 {
		token, err := tokens.ReadToken()
		if err != nil {
			return 0, err
		}
		switch token.Kind { //nolint:exhaustive // The others only count.
		case lexer.EOF:
			return count, nil
		case lexer.BraceL, lexer.BracketL, lexer.ParenL:
			nesting++
			if nesting > maxNesting {
				return 0, fault.TooCostly("--max-depth", "the operation nests more than %d brackets", maxNesting)
			}
		case lexer.BraceR, lexer.BracketR, lexer.ParenR:
			nesting--
		case lexer.Name:
			if len(token.Value) > maxNameBytes {
				return 0, fault.OverLimit(fault.OperationTooLarge, "a name is over %d characters", maxNameBytes)
			}
		}
	}
	return 0, fault.TooCostly("--max-tokens", "the operation has more than %d tokens", d.limits.MaxTokens)
}
