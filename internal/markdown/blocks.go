package markdown

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxDepth allows 20 quotes inside each other, or 10 lists, since a list and its item are two levels.
const maxDepth = 20

// shallow leaves a container's marker as text once it is maxDepth deep. Every line is offered to
// every open container, so unlimited depth takes quadratic time.
type shallow struct{ parser.BlockParser }

func (p shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	// Inside a list nothing opens here, but the list parser must be asked: it resets its state then.
	if parent.Kind() != ast.KindList && depth(parent) >= maxDepth {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// Continue charges for each line at each level, since a blank line costs its author only one byte.
func (p shallow) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if !budgetOf(pc).spend(stepsPerContainerLine) {
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, pc)
}

func depth(node ast.Node) int {
	levels := 0
	for above := node.Parent(); above != nil; above = above.Parent() {
		levels++
	}
	return levels
}

// datePrefix matches a year ("2024. "), or the first two numbers of a shorter date ("12. 25. ").
var datePrefix = regexp.MustCompile(`^[ \t]*(?:(?:19|20)\d\d|\d\d?\. \d\d?)\.(?:\s|$)`)

// datelessList keeps a date as Koreans write it, "2024. 12. 25.", from being three nested lists.
type datelessList struct{ parser.BlockParser }

func (p datelessList) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); parent.Kind() != ast.KindList && datePrefix.Match(line) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// Continue keeps a date from becoming the next item of an open list.
func (p datelessList) Continue(list ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if item, ok := list.LastChild().(*ast.ListItem); ok && datePrefix.Match(line) {
		if indent, _ := util.IndentWidth(line, reader.LineOffset()); indent < item.Offset {
			return parser.Close
		}
	}
	return p.BlockParser.Continue(list, reader, pc)
}
