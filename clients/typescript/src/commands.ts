import { create, isMessage } from "@bufbuild/protobuf";
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import {
  type Command,
  CommandSchema,
  type Value,
  ValueSchema,
} from "./gen/fraylog/v1/command_pb.js";

/** An argument in JavaScript's own terms. A figure is its id. */
export type Plain = number | string | boolean | { x: number; y: number } | readonly Plain[];

/** A command, for the decision with that id or for none. */
export function command(
  kind: string,
  args: Record<string, Plain | Value> = {},
  decisionId = "",
): Command {
  const values = Object.entries(args).map(([name, each]) => [name, toValue(each)] as const);
  return create(CommandSchema, { kind, decisionId, args: Object.fromEntries(values) });
}

/** A copy of a command with more blanks filled in. */
export function withArgs(base: Command, args: Record<string, Plain | Value>): Command {
  return command(base.kind, { ...base.args, ...args }, base.decisionId);
}

export function toValue(plain: Plain | Value): Value {
  return isMessage(plain, ValueSchema) ? plain : create(ValueSchema, { kind: kindOf(plain) });
}

function kindOf(plain: Plain): Value["kind"] {
  if (typeof plain === "string") return { case: "text", value: plain };
  if (typeof plain === "boolean") return { case: "flag", value: plain };
  if (typeof plain === "number") return { case: "integer", value: int32(plain) };
  if ("x" in plain) {
    const cell = { x: int32(plain.x), y: int32(plain.y) };
    return create(ValueSchema, { kind: { case: "cell", value: cell } }).kind;
  }
  return create(ValueSchema, { kind: { case: "list", value: { values: plain.map(toValue) } } })
    .kind;
}

function int32(value: number): number {
  if ((value | 0) !== value) throw new RangeError(`${value} is not a whole number of 32 bits.`);
  return value;
}

/** A value in JavaScript's own terms; undefined for a kind that is newer than this client. */
export function fromValue({ kind }: Value): Plain | undefined {
  if (kind.case === "cell") return { x: kind.value.x, y: kind.value.y };
  if (kind.case !== "list") return kind.value;
  const items = kind.value.values.map(fromValue);
  return items.every((item) => item !== undefined) ? items : undefined;
}

/** A random command id. Submitting twice under one id counts once. */
export function newCommandId(): string {
  return bytesToHex(randomBytes(16));
}
