import { Decoder } from "@msgpack/msgpack";
import { ALGORITHM, WORDS } from "./dice.js";
import { CheckError } from "./errors.js";
import type { Sealed } from "./gen/fraylog/v1/record_pb.js";
import type { Chapter } from "./gen/fraylog/v1/view_pb.js";

/** One die of a record. A reused die is `of` a record's seq and a position among its dice. */
export interface Die {
  sides: number;
  face: number;
  source: string;
  of?: [number, number];
}

/** An event's fields, whatever they are. `event` names its kind. */
export type Event = { event: string } & Record<string, unknown>;

/** A hash in a dice chain, and how many links are left to disclose after it. */
export interface Position {
  hash: Uint8Array;
  left: number;
}

/** What one record does to one dice chain. */
export interface ChainStep {
  link?: Position;
  anchor?: Position;
}

export type ChapterParts = Pick<Chapter, "number" | "title" | "about" | "firstSeq">;

/** The parts of a record's body that can be checked with no rules. */
export interface Body extends ChainStep {
  seq: number;
  timeMs: unknown;
  seat: string;
  origin: string;
  commandKind: string;
  answersDecision: boolean;
  events: Event[];
  /** The faces of its `rolled` events, joined. */
  rolled: number[];
  dice: Die[];
  secret: ChainStep;
  /** The chapter that it begins. */
  chapter?: ChapterParts;
  /** True in format 2. */
  salted: boolean;
}

const text = new TextDecoder();
// Users name some of a body's keys, and the decoder refuses "__proto__" and keys that are lists.
const decoder = new Decoder({
  mapKeyConverter: String,
  keyDecoder: {
    canBeCached: (length) => length === "__proto__".length,
    decode: (bytes, start, length) =>
      text.decode(bytes.subarray(start, start + length)).replace("__proto__", ""),
  },
});

export function readBody(seq: number, data: Uint8Array): Body {
  return reading(seq, () => {
    const body = map(decoder.decode(data));
    const { seat = "", origin = "person", kind, decision } = map(body.command);
    const events = list(body.events).map(event);
    return {
      seq: count(body.seq),
      timeMs: body.time_ms,
      seat: string(seat),
      origin: string(origin),
      commandKind: string(kind),
      answersDecision: Boolean(decision),
      events,
      rolled: events.flatMap(({ event, faces }) =>
        event === "rolled" ? list(faces).map(count) : [],
      ),
      dice: list(body.dice ?? []).map(die),
      ...step(body.link, body.links_left, body.anchor),
      secret: step(body.secret_link, body.secret_links_left, body.secret_anchor),
      chapter: events[0]?.event === "chapter-began" ? chapter(events[0].chapter) : undefined,
      salted: body.salt != null,
    };
  });
}

/** What a sealed record says that it does to the public chain. */
export function readSeal(seq: number, seal: Sealed): ChainStep & { dice: Die[] } {
  return reading(seq, () => ({
    ...step(seal.link.length ? seal.link : undefined, seal.linksLeft, seal.anchor),
    dice: seal.dice.map(({ sides, face }) => ({ sides, face, source: "chain" })),
  }));
}

function reading<T>(seq: number, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new CheckError("unreadable", seq, `cannot be read: ${(error as Error).message}`);
  }
}

function step(link: unknown, left: unknown, start: unknown): ChainStep {
  return {
    link: link == null ? undefined : { hash: bytes(link), left: count(left) },
    anchor: start == null ? undefined : anchor(start),
  };
}

function event(value: unknown): Event {
  const fields = map(value);
  if (fields.event === "rolled") list(map(fields.roll ?? {}).modifiers ?? []).forEach(map);
  return { ...fields, event: string(fields.event) };
}

function chapter(value: unknown): ChapterParts {
  const { number, title = "", about = "", first } = map(value);
  return {
    number: count(number),
    title: string(title),
    about: string(about),
    firstSeq: count(first),
  };
}

function die(value: unknown): Die {
  const { sides, face, source = "chain", of } = map(value);
  const read = { sides: count(sides), face: count(face), source: string(source) };
  if (of == null) return read;
  const [record, position] = list(of);
  return { ...read, of: [count(record), count(position)] };
}

function anchor(value: unknown): Position {
  const { algorithm, hash, links } = map(value);
  if (algorithm !== ALGORITHM) throw new Error("its dice algorithm is newer than this client");
  return { hash: bytes(hash), left: count(links) };
}

function map(value: unknown): Record<string, unknown> {
  if (value && Object.getPrototypeOf(value) === Object.prototype) {
    return value as Record<string, unknown>;
  }
  throw new Error("expected a map");
}

function list(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  throw new Error("expected a list");
}

function count(value: unknown): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value < WORDS) {
    return value;
  }
  throw new Error("expected a whole number");
}

function string(value: unknown): string {
  if (typeof value === "string") return value;
  throw new Error("expected text");
}

function bytes(value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  throw new Error("expected bytes");
}
