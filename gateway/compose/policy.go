package compose

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
)

// Policy is how the gateway must treat a field. A subgraph states it with the directives that
// graph/shared.graphqls declares and explains, so the gateway itself knows no field by name.
type Policy struct {
	ListSize ListSize
	// Cost is the weight of its @cost directive.
	Cost           int
	RateLimits     []RateLimit
	HashesPassword bool
}

// ListSize is a @listSize directive. It is zero for a field that has none.
type ListSize struct {
	AssumedSize                   int
	SlicingArguments, SizedFields []string
}

// RateLimit is a @rateLimit directive.
type RateLimit struct {
	Name        string
	PerAddress  bool
	PerArgument string
	ExceptStaff bool
	FirstDay    bool
}

// readPolicies records the policies of a type's fields. Of the subgraphs that declare a field, one is
// enough to state its policy.
func (s *Supergraph) readPolicies(declarations []declaration) error {
	for _, d := range declarations {
		for _, declared := range d.Fields {
			policy := policyOf(declared.Directives)
			if reflect.ValueOf(policy).IsZero() {
				continue
			}
			field := s.Schema.Types[d.Name].Fields.ForName(declared.Name)
			if err := s.checkPolicy(d.Definition, field, policy); err != nil {
				return fmt.Errorf("%s.%s in %s: %w", d.Name, field.Name, d.subgraph, err)
			}
			s.Policies[field] = policy
		}
	}
	return nil
}

func policyOf(directives ast.DirectiveList) Policy {
	policy := Policy{HashesPassword: has(directives, "hashesPassword")}
	if size := directives.ForName("listSize"); size != nil {
		assumed, _ := strconv.Atoi(argument(size, "assumedSize")) // It is zero if it was left out.
		policy.ListSize = ListSize{assumed, listArgument(size, "slicingArguments"), listArgument(size, "sizedFields")}
	}
	if cost := directives.ForName("cost"); cost != nil {
		policy.Cost, _ = strconv.Atoi(argument(cost, "weight")) // It is zero if it was left out.
	}
	for _, rate := range directives.ForNames("rateLimit") {
		policy.RateLimits = append(policy.RateLimits, RateLimit{
			Name: argument(rate, "name"), PerAddress: argument(rate, "perAddress") == "true", PerArgument: argument(rate, "perArgument"),
			ExceptStaff: argument(rate, "exceptStaff") == "true", FirstDay: argument(rate, "firstDay") == "true",
		})
	}
	return policy
}

func listArgument(directive *ast.Directive, name string) (items []string) {
	given := directive.Arguments.ForName(name)
	if given == nil {
		return nil
	}
	if given.Value.Kind != ast.ListValue {
		return []string{given.Value.Raw} // One value stands for a list of one.
	}
	for _, child := range given.Value.Children {
		items = append(items, child.Value.Raw)
	}
	return items
}

// checkPolicy refuses a directive that would have no effect, since a misspelt name would lift a limit
// without anybody noticing.
func (s *Supergraph) checkPolicy(parent *ast.Definition, field *ast.FieldDefinition, policy Policy) error {
	if known, ok := s.Policies[field]; ok && !reflect.DeepEqual(known, policy) {
		return errors.New("another subgraph gives it other directives")
	}
	switch {
	case parent.Kind != ast.Object:
		return errors.New("the gateway's directives belong on the fields of object types")
	case policy.HashesPassword && !slices.Contains(rootTypes, parent.Name):
		return errors.New("@hashesPassword is only for root fields")
	case policy.RateLimits != nil && parent.Name != "Mutation" && parent.Name != "Query":
		return errors.New("@rateLimit is only for the root fields of queries and mutations")
	case policy.Cost < 0:
		return errors.New("the weight of @cost must not be negative")
	}
	for _, rate := range policy.RateLimits {
		arg := field.Arguments.ForName(rate.PerArgument)
		if rate.PerArgument != "" && (arg == nil || arg.Type.NamedType != "String" || rate.PerAddress) {
			return errors.New("the perArgument of @rateLimit must name a String argument, and excludes perAddress")
		}
	}
	for _, name := range policy.ListSize.SlicingArguments {
		if arg := field.Arguments.ForName(name); arg == nil || arg.Type.Elem == nil && arg.Type.NamedType != "Int" {
			return fmt.Errorf("@listSize names %s, which is no Int or list argument", name)
		}
	}
	for _, name := range policy.ListSize.SizedFields {
		if list := s.Schema.Types[field.Type.Name()].Fields.ForName(name); list == nil || list.Type.Elem == nil {
			return fmt.Errorf("@listSize names %s, which is no list of %s", name, field.Type.Name())
		}
	}
	return nil
}
