import assert from "node:assert/strict";

import {
  getNamedType,
  type GraphQLArgument,
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLSchema,
  isNonNullType,
  isObjectType,
} from "graphql";

import type { Operation } from "./api.ts";
import type { ArgumentValues } from "./arguments.ts";
import type { Random } from "./random.ts";

type Field = GraphQLField<unknown, unknown>;

// These keep an operation well within the gateway's limits.
const maxDepth = 6;
const fieldsBeforeLeavesOnly = 25;

/** The keys of one object of the response. Selections that share a key must make the same call. */
type Scope = Map<string, { field: Field; call: string; inner: Scope }>;

/** Makes a valid query out of whatever the schema offers. */
export function randomQuery(schema: GraphQLSchema, values: ArgumentValues, random: Random): Operation {
  const root = schema.getQueryType();
  assert(root);
  return new QueryWriter(values, random).write(root);
}

class QueryWriter {
  private readonly declarations: string[] = [];
  private readonly variables: Record<string, unknown> = {};
  private readonly fragments: string[] = [];
  private fields = 0;

  constructor(
    private readonly values: ArgumentValues,
    private readonly random: Random,
  ) {}

  write(root: GraphQLObjectType): Operation {
    const selections = this.selections(root, new Map(), 1);
    return { query: [`query Random${parenthesized(this.declarations)} ${selections}`, ...this.fragments].join("\n"), variables: this.variables };
  }

  private selections(type: GraphQLObjectType, scope: Scope, depth: number, most = depth === 1 ? 3 : 4): string {
    const selections = Array.from({ length: this.random.between(Math.ceil(most / 2), most) }, () =>
      this.random.percent(15) ? this.fragment(type, scope, depth) : this.field(type, scope, depth),
    );
    return `{ ${selections.join(" ")} }`;
  }

  private fragment(type: GraphQLObjectType, scope: Scope, depth: number): string {
    const selections = this.selections(type, scope, depth, 2);
    if (this.random.percent(50)) return `...${this.random.pick(["", ` on ${type.name}`])}${this.conditions()} ${selections}`;
    const name = `F${this.fragments.length}`;
    this.fragments.push(`fragment ${name} on ${type.name} ${selections}`);
    // A spread that is skipped in one place must still count in another.
    return Array.from({ length: this.random.percent(25) ? 2 : 1 }, () => `...${name}${this.conditions()}`).join(" ");
  }

  private field(type: GraphQLObjectType, scope: Scope, depth: number): string {
    const all = Object.values(type.getFields());
    const leavesOnly = depth >= maxDepth || this.fields++ >= fieldsBeforeLeavesOnly;
    const choices = leavesOnly && depth > 1 ? all.filter((field) => !isObjectType(getNamedType(field.type))) : all;
    if (choices.length === 0 || this.random.percent(4)) return `${this.random.pick(["", "kind_: "])}__typename${this.conditions()}`;

    const wanted = this.random.pick(choices);
    const key = this.responseKey(wanted, all);
    const { field, call, inner } = scope.get(key) ?? { field: wanted, call: this.call(type, wanted), inner: new Map() as Scope };
    scope.set(key, { field, call, inner });
    const result = getNamedType(field.type);
    const selections = isObjectType(result) ? ` ${this.selections(result, inner, depth + 1)}` : "";
    return `${key === field.name ? "" : `${key}: `}${call}${this.conditions()}${selections}`;
  }

  private responseKey(field: Field, siblings: Field[]): string {
    if (this.random.percent(75)) return field.name;
    if (this.random.percent(50)) return `a${this.random.between(1, 9)}`;
    // A router needs `id` for itself, to join subgraphs.
    return this.random.percent(30) ? "id" : this.random.pick(siblings).name;
  }

  private call(type: GraphQLObjectType, field: Field): string {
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
    return [`${name}: ${this.value(String(type), this.random.pick(values))}`];
  }

  private conditions(): string {
    const skip = this.random.percent(10) ? ` @skip(if: ${this.value("Boolean!", this.random.percent(35))})` : "";
    const include = this.random.percent(10) ? ` @include(if: ${this.value("Boolean!", this.random.percent(65))})` : "";
    return skip + include;
  }

  /** Writes a value as a literal, a variable or a variable's default. */
  private value(type: string, value: unknown): string {
    if (this.random.percent(45)) return JSON.stringify(value);
    if (this.random.percent(25)) return this.declare(`${type} = ${JSON.stringify(value)}`);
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
