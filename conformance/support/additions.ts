import { type InputValueDefinitionNode, Kind, parse, print } from "graphql";

/** One thing that a schema offers, such as a field or an enum's value. */
interface Part {
  /** What must stay the same: a kind, or a type with its default. */
  shape: string;
  /** For an input that a client must send, the field or the input type that takes it. */
  requiredBy?: string;
}

/**
 * The parts of a schema's text, by names such as `Board.articles(order:)`. The text is not built into a
 * schema, as a file of additions restates fields and extends types that other such files define.
 */
function partsOf(sdl: string): Map<string, Part> {
  const parts = new Map<string, Part>();
  const addInput = (name: string, owner: string, { type, defaultValue }: InputValueDefinitionNode) =>
    parts.set(name, {
      shape: print(type) + (defaultValue ? ` = ${print(defaultValue)}` : ""),
      requiredBy: type.kind === Kind.NON_NULL_TYPE && !defaultValue ? owner : undefined,
    });

  for (const definition of parse(sdl).definitions) {
    if (!("name" in definition) || !definition.name) continue;
    const type = definition.name.value;
    parts.set(type, { shape: definition.kind.replace(/Definition|Extension/, "") });
    if ("interfaces" in definition) for (const { name } of definition.interfaces ?? []) parts.set(`${type} implements ${name.value}`, { shape: "" });
    if ("types" in definition) for (const { name } of definition.types ?? []) parts.set(`${type} = ${name.value}`, { shape: "" });
    if ("values" in definition) for (const { name } of definition.values ?? []) parts.set(`${type}.${name.value}`, { shape: "" });
    if (!("fields" in definition)) continue;
    for (const field of definition.fields ?? []) {
      const name = `${type}.${field.name.value}`;
      if (field.kind === Kind.INPUT_VALUE_DEFINITION) {
        addInput(name, type, field);
        continue;
      }
      parts.set(name, { shape: print(field.type) });
      for (const argument of field.arguments ?? []) addInput(`${name}(${argument.name.value}:)`, name, argument);
    }
  }
  return parts;
}

export interface Verdict {
  /** How many parts the file adds, and how many of those the schema has. */
  promised: number;
  present: number;
  built: boolean;
  broken: string[];
}

/**
 * Holds the offered schema to a file of additions to the base. The file counts as built once over half of it
 * is there, so nobody has to declare that, and other work may still bring in a few of its parts early.
 * Those must have the promised shape at once.
 */
export function judgeAddition(baseSdl: string, additionSdl: string, offeredSdl: string): Verdict {
  const [base, addition, offered] = [partsOf(baseSdl), partsOf(additionSdl), partsOf(offeredSdl)];
  const promised = [...addition.keys()].filter((name) => !base.has(name));
  const missing = promised.filter((name) => !offered.has(name));
  const built = missing.length < promised.length / 2;

  const broken = built ? missing.map((name) => `${name} is missing`) : [];
  for (const [name, { shape, requiredBy }] of offered) {
    const want = addition.get(name);
    if (want && want.shape !== shape) broken.push(`${name} is ${shape}, and was promised as ${want.shape}`);
    if (!want && !base.has(name) && requiredBy && addition.has(requiredBy)) broken.push(`${name} is required, and was not promised`);
  }
  return { promised: promised.length, present: promised.length - missing.length, built, broken };
}
