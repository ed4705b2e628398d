package compose

import (
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// checkShared refuses the shared types for which valid queries would fail to plan. An object with no
// key cannot be looked up, so whichever subgraph returns it has to answer all of it.
func (s *Supergraph) checkShared(declarations []declaration) error {
	name := declarations[0].Name
	merged := s.Schema.Types[name]
	if len(declarations) == 1 || merged.Kind != ast.Object || s.Keys[name] != nil || slices.Contains(rootTypes, name) {
		return nil
	}
	for _, field := range merged.Fields {
		if held := field.Type.Name(); s.Keys[held] != nil {
			return fmt.Errorf("%s holds the entity %s, so it must live in one subgraph only", name, held)
		}
		for _, d := range declarations {
			if d.Fields.ForName(field.Name) == nil {
				return fmt.Errorf("%s is no entity, so %s must declare its field %s too", name, d.subgraph, field.Name)
			}
		}
	}
	return nil
}
