package engine

import (
	"cmp"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/internal/jsontree"
)

// result gathers the answers for one step of one request. Nothing in it is shared with another.
type result struct {
	engine *Engine
	step   *step
	root   *jsontree.Value
	// lost holds the values that the client must see as null, each with the errors that say why: none
	// for an entity that no longer exists. Their paths start at the value. Errors ride in the tree in
	// this way so that the renderer, which knows where it is, can give each its true path.
	lost map[*jsontree.Value]gqlerror.List
	// size is that of the answers, which is a fair guess at that of the response.
	size int
	// arenas hold the tree until it has been rendered.
	arenas []*jsontree.Arena
}

func (e *Engine) newResult(s *step) *result {
	return &result{engine: e, step: s, root: jsontree.Object(), lost: map[*jsontree.Value]gqlerror.List{}}
}

// release ends the use of the tree.
func (r *result) release() {
	for _, arena := range r.arenas {
		arena.Release()
	}
	r.root, r.arenas = nil, nil
}

func (r *result) isLost(value *jsontree.Value) bool {
	_, lost := r.lost[value]
	return lost
}

// absorb adds a call's answer to the objects that wait for it.
func (r *result) absorb(c *call) {
	r.size += c.answer.size
	if c.answer.arena != nil {
		r.arenas = append(r.arenas, c.answer.arena)
	}
	general, bySlot := c.sortErrors()
	for i, slot := range c.answer.slots {
		// An error that names no field is about the slot as a whole.
		cause := general
		var inFields gqlerror.List
		for _, err := range bySlot[i] {
			if len(err.Path) == 0 {
				cause = err
			} else {
				inFields = append(inFields, err)
			}
		}
		if !isNull(slot) {
			for _, err := range inFields {
				r.plant(slot, err)
			}
		}
		for _, target := range c.targets[i] {
			switch {
			case !isNull(slot):
				r.merge(target, slot)
			case cause != nil && inFields == nil:
				r.failFields(target, c.fields, cause)
			default:
				// The entity does not exist, or a field of it that cannot be null has failed.
				r.lost[target] = append(r.lost[target], inFields...)
			}
		}
	}
}

// sortErrors files the answer's errors under their slots, with paths that start there. Of those that
// belong to no slot it returns the first.
func (c *call) sortErrors() (general *gqlerror.Error, bySlot map[int]gqlerror.List) {
	for _, err := range c.answer.errors {
		slot, path, ok := c.locate(err.Path)
		if !ok {
			general = cmp.Or(general, at(err, nil))
			continue
		}
		if bySlot == nil {
			bySlot = map[int]gqlerror.List{}
		}
		bySlot[slot] = append(bySlot[slot], at(err, path))
	}
	return general, bySlot
}

func (c *call) locate(path ast.Path) (slot int, rest ast.Path, ok bool) {
	if c.entity == "" {
		return 0, path, true
	}
	if len(path) < 2 {
		return 0, nil, false
	}
	index, ok := path[1].(ast.PathIndex)
	return int(index), path[2:], ok
}

// plant puts an error where its path ends, or at the null that swallowed the rest of the path.
func (r *result) plant(parent *jsontree.Value, err *gqlerror.Error) {
	for i, element := range err.Path {
		value := childAt(parent, element)
		if !r.isLost(value) {
			if !isNull(value) && i < len(err.Path)-1 {
				parent = value
				continue
			}
			value = jsontree.Object()
			setChild(parent, element, value)
		}
		r.lost[value] = append(r.lost[value], at(err, err.Path[i+1:]))
		return
	}
}

func childAt(parent *jsontree.Value, element ast.PathElement) *jsontree.Value {
	if item := itemAt(parent, element); item != nil {
		return item.Value
	}
	name, _ := element.(ast.PathName)
	return parent.Get(string(name))
}

func setChild(parent *jsontree.Value, element ast.PathElement, value *jsontree.Value) {
	if item := itemAt(parent, element); item != nil {
		item.Value = value
	} else if name, ok := element.(ast.PathName); ok {
		parent.Set(string(name), value)
	}
}

func itemAt(list *jsontree.Value, element ast.PathElement) *jsontree.Member {
	if index, ok := element.(ast.PathIndex); ok && index >= 0 && int(index) < len(list.Items()) {
		return &list.Items()[index]
	}
	return nil
}

// failFields gives an error to those of the fields that no other subgraph has answered.
func (r *result) failFields(object *jsontree.Value, fields []string, err *gqlerror.Error) {
	failed := jsontree.Object()
	r.lost[failed] = gqlerror.List{err}
	for _, name := range fields {
		if object.Get(name) == nil {
			object.Set(name, failed)
		}
	}
}

// merge adds to into what it lacks. Where two subgraphs answer one field, the first stands.
func (r *result) merge(into, from *jsontree.Value) {
	if into == from || r.isLost(from) {
		return
	}
	if items, more := into.Items(), from.Items(); len(items) == len(more) {
		for i := range items {
			r.merge(items[i].Value, more[i].Value)
		}
	}
	for _, field := range from.Fields() {
		if known := into.Get(field.Key); known != nil {
			r.merge(known, field.Value)
		} else {
			into.Set(field.Key, field.Value)
		}
	}
}

// at returns a copy of an error with another path.
func at(err *gqlerror.Error, path ast.Path) *gqlerror.Error {
	moved := *err
	moved.Path = slices.Clone(path)
	return &moved
}
