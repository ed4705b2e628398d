package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
)

// maxSteps is the work that one body may take beyond a linear pass. A step is about one visit to a
// node or a byte, a few nanoseconds.
const maxSteps = 4_000_000

// What the dearer operations cost, in steps.
const (
	stepsPerMatchedByte   = 4
	stepsPerOutputByte    = 16
	stepsPerContainerLine = 40
	stepsPerTableCell     = 200
)

// budget bounds the parts of goldmark that can take quadratic time or make quadratic output. Each
// is charged its worst case, and stops recognising markup when the steps run out. A deadline would
// be simpler, but then a body would render differently on a busy server.
type budget struct {
	spent        int
	escapedPipes int
	block        blockState
}

// blockState is what has been seen so far in one block of inline text.
type blockState struct {
	node         ast.Node
	delimiters   int
	openBrackets []int // offsets in the source
}

var budgetKey = parser.NewContextKey()

func budgetOf(pc parser.Context) *budget {
	b, ok := pc.Get(budgetKey).(*budget)
	if !ok {
		b = new(budget)
		pc.Set(budgetKey, b)
	}
	return b
}

func (b *budget) exhausted() bool { return b.spent > maxSteps }

// spend reports whether the work may go ahead.
func (b *budget) spend(steps int) bool {
	if !b.exhausted() {
		b.spent += steps
	}
	return !b.exhausted()
}

// spendOnDelimiter pays for a run of *, _ or ~ to be compared with every earlier run in its block.
func (b *budget) spendOnDelimiter(block ast.Node) bool {
	state := b.in(block)
	state.delimiters++
	return b.spend(state.delimiters)
}

func (b *budget) in(block ast.Node) *blockState {
	if b.block.node != block {
		b.block = blockState{node: block}
	}
	return &b.block
}
