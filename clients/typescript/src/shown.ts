/** What a seat was shown of sealed records, kept until their bodies can be held to it. */

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { type Body, type ChainStep, type Die, readSeal } from "./body.js";
import { CheckError, HistoryError } from "./errors.js";
import type { Roll, TableInfo, Update } from "./gen/fraylog/v1/record_pb.js";
import { Role } from "./gen/fraylog/v1/view_pb.js";
import { heading, same, trueHeading } from "./story.js";

/** Whether a roll in a sealed update has dice that only a reveal can check. */
export function isRollUnchecked({ sources = [] }: Partial<Pick<Roll, "sources">>): boolean {
  return sources.some((source) => source === "secret" || source === "reused");
}

/** The last record that must come whole to the seat that was sent this, or -1. */
export function lastOpen({ hide, role, headSeq, revealedTo = -1 }: TableInfo): number {
  if (role === Role.GM) return Infinity;
  return hide.length ? revealedTo : headSeq;
}

interface Nature {
  failed: boolean;
  lostHistory: boolean;
}

/** One showing of a sealed record, without its words or its view. */
interface Showing {
  /** A digest of all that it said of the public chain. */
  seal: string;
  heading: unknown[];
  rolls: RollFacts[];
}

interface Kept {
  hash: string;
  showings: Showing[];
}

/** A roll's dice, and the rest of it, of which any part may have been withheld. */
type RollFacts = [dice: unknown[], rest: unknown[]];

/** One seat's memory of a table's secrets. Give the same one to each `Checker` of that seat. */
export class Shown {
  #hides?: boolean;
  #plainTo = -1;
  #openTo = -1;
  readonly #records: Map<number, Kept>;

  /** `saved` is what `save` gave for this table, in an earlier visit. */
  constructor(saved = "[]") {
    this.#records = new Map(JSON.parse(saved) as [number, Kept][]);
  }

  /** All that has yet to be checked, as text. */
  save(): string {
    return JSON.stringify([...this.#records]);
  }

  /** Whether the table hides something, as it last said. */
  get hides(): boolean | undefined {
    return this.#hides;
  }

  /** The last record at which the table said that it hid nothing, or -1. A later chapter may. */
  get plainTo(): number {
    return this.#plainTo;
  }

  /** The last record that this seat is known to have the right to read whole, or -1. */
  get openTo(): number {
    return this.#openTo;
  }

  /** The first record that has been revealed, and has yet to be checked in full. */
  get firstDue(): number | undefined {
    let first = Infinity;
    for (const seq of this.#records.keys()) first = Math.min(first, seq);
    return this.#records.size && first <= this.#openTo ? first : undefined;
  }

  meet(table: TableInfo): void {
    this.#hides = table.hide.length > 0;
    if (!this.#hides) this.#plainTo = Math.max(this.#plainTo, table.headSeq);
    this.sawReveal(lastOpen(table));
  }

  sawReveal(to: number): void {
    this.#openTo = Math.max(this.#openTo, to);
  }

  /** Of a whole record only the hash is kept, which ties it to the check of the sealed ones. */
  remember(update: Partial<Update> & Pick<Update, "seq">, hash: string): void {
    const { seq, sealed, kind, lines = [] } = update;
    const kept = this.#records.get(seq) ?? { hash, showings: [] };
    this.#records.set(seq, kept);
    if (!sealed) return;
    const lostHistory = lines.some((line) => line.kind === "history-lost");
    const blank = heading({});
    const showing = {
      seal: sealDigest(readSeal(seq, sealed), kind, { failed: sealed.failed, lostHistory }),
      heading: heading(update).map((part, index) => (part === blank[index] ? undefined : part)),
      rolls: lines.flatMap(({ roll }) => (roll ? [shownRoll(roll)] : [])),
    };
    if (!kept.showings.some((each) => same(each, showing))) kept.showings.push(showing);
  }

  forget(seq: number): void {
    this.#records.delete(seq);
  }

  checkHash(seq: number, hash: string): void {
    if (hash !== (this.#records.get(seq)?.hash ?? hash)) {
      throw new HistoryError(seq, "has another hash now");
    }
  }

  checkOpened(body: Body, nature: Nature, hides: boolean): void {
    const { seq } = body;
    for (const { seal, heading: told, rolls } of this.#records.get(seq)?.showings ?? []) {
      if (!hides) throw new CheckError("unreadable", seq, "was sealed, but hides nothing");
      const held = heldRolls(body);
      if (seal !== sealDigest(body, body.commandKind, nature)) {
        throw new CheckError("dice", seq, "holds other public dice than were shown");
      }
      if (!inOrder(rolls, held, ([dice], [own]) => same(dice, own))) {
        throw new CheckError("dice", seq, "does not hold the dice of a roll that was shown");
      }
      if (!inOrder(rolls, held, (a, b) => same(a[0], b[0]) && agrees(a[1], b[1]))) {
        throw new CheckError("story", seq, "was shown with another roll than it holds");
      }
      if (!agrees(told, trueHeading(body))) {
        throw new CheckError("story", seq, "was shown as another command than it holds");
      }
    }
  }
}

function sealDigest(
  { link, anchor, dice }: ChainStep & { dice: Die[] },
  kind: string | undefined,
  { failed, lostHistory }: Nature,
): string {
  const chain = [link, anchor].map((each) => each && [bytesToHex(each.hash), each.left]);
  const drawn = dice.flatMap(({ sides, face, source }) =>
    source === "chain" ? [sides, face] : [],
  );
  const all = [chain, drawn, kind === "fork", failed, lostHistory];
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(all))));
}

function shownRoll(roll: Roll): RollFacts {
  const { sides, faces, sources, figure, rule, style, base, needs, total, success } = roll;
  const names = [figure, rule, style].map((name) => name || undefined);
  return [
    [sides, [...faces], [...sources]],
    [...names, base, needs, total, success],
  ];
}

function heldRolls({ events, dice }: Body): RollFacts[] {
  let next = 0;
  return events
    .filter(({ event }) => event === "rolled")
    .map(({ roll = {}, faces, needs, total, success }) => {
      const { sides = 6, figure, rule, style, base } = roll as Record<string, unknown>;
      const own = dice.slice(next, (next += (faces as number[]).length));
      return [
        [sides, faces, own.map(({ source }) => source)],
        [figure, rule, style, base, needs, total, success],
      ];
    });
}

function agrees(shown: unknown[], held: unknown[]): boolean {
  return shown.every((part, index) => part == null || part === held[index]);
}

/** Whether each of `shown` fits one of `held`, later than the one before did. */
function inOrder<T>(shown: T[], held: T[], fits: (shown: T, held: T) => boolean): boolean {
  let found = 0;
  for (const each of held) if (found < shown.length && fits(shown[found] as T, each)) found++;
  return found === shown.length;
}
