import assert from "node:assert/strict";

import {
  doTypesOverlap,
  getNamedType,
  type GraphQLArgument,
  type GraphQLCompositeType,
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLSchema,
  isAbstractType,
  isCompositeType,
  isEnumType,
  isNonNullType,
  isUnionType,
} from "graphql";

import type { Operation } from "./api.ts";
import type { ArgumentValues } from "./arguments.ts";
import type { Random } from "./random.ts";

type Field = GraphQLField<unknown, unknown>;

// These keep an operation well within the gateway's limits.
const maxDepth = 6;
const fieldsBeforeLeavesOnly = 25;

/** The keys of one object of the response, by type. Selections on one type that share a key make the same call. */
type Scope = Map<string, { field: Field; call: string; inner: Scope }>;

/**
 * Makes a query out of whatever the schema offers. It is valid, except that now and then the members of an
 * interface or a union use one key in ways that cannot be merged.
 */
export function randomQuery(schema: GraphQLSchema, values: ArgumentValues, random: Random): Operation {
  const root = schema.getQueryType();
  assert(root);
  return new QueryWriter(schema, values, random).write(root);
}

class QueryWriter {
  private readonly declarations: string[] = [];
  private readonly variables: Record<string, unknown> = {};
  private readonly fragments: string[] = [];
  private fields = 0;

  constructor(
    private readonly schema: GraphQLSchema,
    private readonly values: ArgumentValues,
    private readonly random: Random,
  ) {}

  write(root: GraphQLObjectType): Operation {
    const selections = this.selections(root, new Map(), 1);
    return { query: [`query Random${parenthesized(this.declarations)} ${selections}`, ...this.fragments].join("\n"), variables: this.variables };
  }

  private selections(type: GraphQLCompositeType, scope: Scope, depth: number, most = depth === 1 ? 3 : 4): string {
    const selections = Array.from({ length: this.random.between(Math.ceil(most / 2), most) }, () =>
      this.random.percent(isAbstractType(type) ? 75 : 15) ? this.fragment(type, scope, depth) : this.field(type, scope, depth),
    );
    return `{ ${selections.join(" ")} }`;
  }

  private fragment(type: GraphQLCompositeType, scope: Scope, depth: number): string {
    const on = this.typeCondition(type);
    // Apollo does not fetch the __typename of a field whose type is an object type. Within a fragment on an
    // interface or a union it has forgotten that type, and wrongly drops all further fragments.
    const widens = isAbstractType(on) && !isAbstractType(type);
    const selections = widens ? `{ ${this.field(on, scope, depth)} }` : this.selections(on, scope, depth, 2);
    if (this.random.percent(50)) {
      const condition = on === type && this.random.percent(50) ? "" : ` on ${on.name}`;
      return `...${condition}${this.conditions()} ${selections}`;
    }
    const name = `F${this.fragments.length}`;
    this.fragments.push(`fragment ${name} on ${on.name} ${selections}`);
    // A spread that is skipped in one place must still count in another.
    return Array.from({ length: this.random.percent(25) ? 2 : 1 }, () => `...${name}${this.conditions()}`).join(" ");
  }

  /** Mostly an object type, since fragments on the others hold little but more fragments. */
  private typeCondition(type: GraphQLCompositeType): GraphQLCompositeType {
    if (this.random.percent(85)) return isAbstractType(type) ? this.random.pick(this.schema.getPossibleTypes(type)) : type;
    const types = Object.values(this.schema.getTypeMap()).filter(isCompositeType);
    return this.random.pick(types.filter((other) => doTypesOverlap(this.schema, type, other)));
  }

  private field(type: GraphQLCompositeType, scope: Scope, depth: number): string {
    const all = isUnionType(type) ? [] : Object.values(type.getFields());
    const leavesOnly = depth >= maxDepth || this.fields++ >= fieldsBeforeLeavesOnly;
    const choices = leavesOnly && depth > 1 ? all.filter((field) => !isCompositeType(getNamedType(field.type))) : all;
    if (choices.length === 0 || this.random.percent(4)) return `${this.random.pick(["", "kind_: "])}__typename${this.conditions()}`;

    // Few fields return an interface or a union, so those get more than their share.
    const abstract = choices.filter((field) => isAbstractType(getNamedType(field.type)));
    const wanted = this.random.pick(abstract.length > 0 && this.random.percent(15) ? abstract : choices);
    const key = this.responseKey(wanted, all);
    const { field, call, inner } = scope.get(`${type.name}.${key}`) ?? { field: wanted, call: this.call(type, wanted), inner: new Map() as Scope };
    scope.set(`${type.name}.${key}`, { field, call, inner });
    const result = getNamedType(field.type);
    const selections = isCompositeType(result) ? ` ${this.selections(result, inner, depth + 1)}` : "";
    return `${key === field.name ? "" : `${key}: `}${call}${this.conditions()}${selections}`;
  }

  private responseKey(field: Field, siblings: Field[]): string {
    if (this.random.percent(75)) return field.name;
    if (this.random.percent(50)) return `a${this.random.between(1, 9)}`;
    // A router needs `id` for itself, to join subgraphs.
    return this.random.percent(30) ? "id" : this.random.pick(siblings).name;
  }

  private call(type: GraphQLCompositeType, field: Field): string {
    return field.name + parenthesized(field.args.flatMap((argument) => this.argument(`${type.name}.${field.name}`, argument)));
  }

  private argument(field: string, { name, type, defaultValue }: GraphQLArgument): string[] {
    const values = this.values[`${field}.${name}`] ?? this.values[name];
    assert(values, `add values for ${field}.${name} to argumentValues`);
    if (!isNonNullType(type) && this.random.percent(70)) {
      return this.random.percent(20) ? [`${name}: ${this.declare(String(type))}`] : [];
    }
    // Default pages are long, and nesting them would cost too much.
    if (defaultValue !== undefined && (name === "page" || field.startsWith("Query.")) && this.random.percent(10)) return [];
    return [`${name}: ${this.value(String(type), this.random.pick(values), isEnumType(getNamedType(type)))}`];
  }

  private conditions(): string {
    const skip = this.random.percent(10) ? ` @skip(if: ${this.value("Boolean!", this.random.percent(35))})` : "";
    const include = this.random.percent(10) ? ` @include(if: ${this.value("Boolean!", this.random.percent(65))})` : "";
    return skip + include;
  }

  /** Writes a value as a literal, a variable or a variable's default. */
  private value(type: string, value: unknown, isEnum = false): string {
    const literal = isEnum ? String(value) : JSON.stringify(value);
    if (this.random.percent(45)) return literal;
    if (this.random.percent(25)) return this.declare(`${type} = ${literal}`);
    const variable = this.declare(type);
    this.variables[variable.slice(1)] = value;
    return variable;
  }

  private declare(type: string): string {
    const variable = `$v${this.declarations.length}`;
    this.declarations.push(`${variable}: ${type}`);
    return variable;
  }
}

function parenthesized(items: string[]): string {
  return items.length > 0 ? `(${items.join(", ")})` : "";
}
