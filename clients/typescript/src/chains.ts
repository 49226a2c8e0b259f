/** The checks of a record's links and dice, which are the same for either chain. */

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Body, ChainStep, Die, Position } from "./body.js";
import { faces } from "./dice.js";
import type { Line } from "./gen/fraylog/v1/record_pb.js";
import { same } from "./story.js";

const CHAINS = ["chain", "secret"] as const;
const SOURCES: readonly string[] = [...CHAINS, "entered", "reused"];

/** The anchor comes before the link in the record that `starts` a chain, and after it in any other. */
export function chainProblem(
  starts: boolean,
  { link, anchor }: ChainStep,
  before: Position | undefined,
  forks: boolean,
): string | undefined {
  if (starts && !anchor) return "has no anchor for the dice";
  const tip = starts ? anchor : before;
  if (link && tip) {
    const follows = bytesToHex(sha256(link.hash)) === bytesToHex(tip.hash);
    if (!follows || link.left !== tip.left - 1) {
      return "discloses a link that is not the next of the chain";
    }
  }
  if (anchor && !starts && link?.left !== 0 && !forks) return "swaps the chain for another";
  return undefined;
}

export function tipAfter(starts: boolean, { link, anchor }: ChainStep, before?: Position) {
  const tip = starts ? (link ?? anchor) : (anchor ?? link);
  // A copy, since the hash is a view into the whole body.
  return tip ? { hash: Uint8Array.from(tip.hash), left: tip.left } : before;
}

/**
 * Whether a record anchors its log's first secret chain. `hid` is whether the log hid anything
 * just before it, if that is known: if not, it may instead follow a chain that it uses up.
 */
export function startsSecrets({ seq, events, chapter, salted, secret }: Body, hid?: boolean) {
  if (seq === 0) return Number(events[0]?.format) >= 2;
  const follows = hid ?? secret.link?.left === 0;
  return chapter !== undefined && salted && secret.anchor !== undefined && !follows;
}

export function strayChainProblem({ secret }: Body): string | undefined {
  return (secret.link ?? secret.anchor) && "has secret dice, in a log that hides nothing";
}

/** `links` go by the source of their dice. */
export function diceProblem(
  dice: Die[],
  links: { chain?: Position; secret?: Position },
  failed: boolean,
): string | undefined {
  const impossible = impossibleDie(dice);
  if (impossible) return impossible;
  for (const source of CHAINS) {
    const link = links[source];
    const drawn = dice.filter((die) => die.source === source);
    if (drawn.length) {
      if (!link) return "has dice but no link";
      const sides = drawn.map((die) => die.sides);
      if (!show(drawn, faces(link.hash, sides))) return "has dice that its link does not give";
    } else if (link && !failed) {
      return "throws a link away without saying so";
    }
  }
  return undefined;
}

/** Holds the rolls of a whole record, and those of its lines, to its dice. */
export function rollsProblem({ dice, rolled, events }: Body, lines: Line[]): string | undefined {
  if (!show(dice, rolled)) return "uses faces other than its dice";
  let next = 0;
  for (const event of events) {
    if (event.event !== "rolled") continue;
    const own = dice.slice(next, (next += (event.faces as number[]).length));
    const isSecret = (event.roll as { secret?: unknown } | undefined)?.secret === true;
    if (own.some(({ source }) => source === (isSecret ? "chain" : "secret"))) {
      return "draws a roll from the wrong chain";
    }
  }
  const rolls = lines.flatMap((line) => line.roll ?? []);
  const shown = rolls.flatMap((roll) => roll.faces);
  return !rolls.length || show(dice, shown) ? undefined : "is shown with other faces than its dice";
}

/** Each roll's public dice are a run of `dice`, after those of the roll before. */
export function sealedRollsProblem(dice: Die[], lines: Line[]): string | undefined {
  let next = 0;
  for (const { sides, faces, sources } of lines.flatMap((line) => line.roll ?? [])) {
    if (faces.length !== sources.length) return "is shown with a die from no source";
    const shown = faces.map((face, index) => ({ sides, face, source: sources[index] ?? "" }));
    const impossible = impossibleDie(shown);
    if (impossible) return impossible;
    const run = shown.filter(({ source }) => source === "chain");
    while (!run.every((die, index) => same(die, dice[next + index]))) {
      if (++next >= dice.length) return "is shown with other faces than its dice";
    }
    next += run.length;
  }
  return undefined;
}

function impossibleDie(dice: Die[]): string | undefined {
  for (const { sides, face, source } of dice) {
    if (face < 1 || face > sides) return `shows ${face} on a die of ${sides} sides`;
    if (!SOURCES.includes(source)) return "has a die from an unknown source";
  }
  return undefined;
}

function show(dice: Die[], wanted: number[]): boolean {
  return dice.length === wanted.length && dice.every((die, index) => die.face === wanted[index]);
}
