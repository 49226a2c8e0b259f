import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";
import { type Body, type Die, type Event, type Position, readBody, readSeal } from "./body.js";
import {
  chainProblem,
  diceProblem,
  rollsProblem,
  sealedRollsProblem,
  startsSecrets,
  strayChainProblem,
  tipAfter,
} from "./chains.js";
import { CheckError, HistoryError } from "./errors.js";
import type { Line, Sealed, TableInfo, Update } from "./gen/fraylog/v1/record_pb.js";
import { nature, sealedNature } from "./nature.js";
import { isRollUnchecked, lastOpen, Shown } from "./shown.js";
import { beginsChapter, storyProblem } from "./story.js";

/** A record's number and its hash in hex: keep one, and the log up to it cannot change unseen. */
export interface Head {
  seq: number;
  hash: string;
}

/** What was checked of one record. */
export interface Checked extends Head {
  /**
   * True if its body was withheld. Only its hash and its public dice were checked: its lines, its
   * view, and `failed`, `lostHistory`, `objection` and `outlastsRewinds` are on the server's word.
   */
  sealed: boolean;
  /** The places in `lines` of the rolls that cannot be checked until a reveal. */
  uncheckedLines: number[];
  /** Its events, decoded here from the hashed body. None if it is sealed. */
  events: Event[];
  /** Its dice, or if it is sealed its public ones. Those of a chain were worked out again. */
  dice: Die[];
  /** The link that it disclosed, in hex, if it drew from the chain. */
  link?: string;
  /** False for a link with nothing to be held to: after a start in mid-log, or a sealed record. */
  anchored: boolean;
  /** True if it threw a roll away, claiming a fault in the server. */
  failed: boolean;
  /** True if it started new dice, claiming that the server's store had lost records. */
  lostHistory: boolean;
  /** True for a note that objects. */
  objection: boolean;
  /** True for a record about the table, such as a note or an order, which no rewind undoes. */
  outlastsRewinds: boolean;
}

/** An update, or as little of one as an archive holds. */
export type RecordParts = Pick<Update, "seq" | "body" | "previousHash" | "hash"> & Partial<Update>;

const DIGEST_BYTES = 32;
const BEFORE_FIRST = "00".repeat(DIGEST_BYTES);

/** Checks consecutive records, from any starting point, with no rules and no server. */
export class Checker {
  #head?: Head;
  #tip?: Position;
  #secretTip?: Position;
  #joinedAt = Infinity;
  readonly #expected = new Map<number, string>();
  readonly #dice = new Map<number, Die[]>();
  #firstSeq = Infinity;
  readonly #sealed = new Set<number>();
  readonly #shown: Shown;
  readonly #asSide: boolean;
  /** The seat's own memory, which is `#shown` unless the records were asked for sealed. */
  readonly #table: Shown;
  /** Whether the log hid anything at `#head`. */
  #hides?: boolean;
  /** Its own copy: another stream may hear of a reveal while sealed records are on their way. */
  #openTo: number;

  /**
   * Checkers that share `shown` hold each whole record to what any of them saw of it sealed.
   * With `asSide` the records were asked for sealed, and are not remembered.
   */
  constructor(shown = new Shown(), { asSide = "" } = {}) {
    this.#asSide = asSide !== "";
    this.#shown = this.#asSide ? new Shown() : shown;
    this.#table = shown;
    this.#openTo = shown.openTo;
  }

  /** The last record that passed. */
  get head(): Head | undefined {
    return this.#head;
  }

  /** Holds the log to a head of this table: one kept from earlier, or one that the server names. */
  expect({ seq, hash }: Head): void {
    if (seq < (this.#head?.seq ?? 0)) throw new RangeError(`Record ${seq} has already gone by.`);
    hash = hash.trim().toLowerCase();
    const known = seq === this.#head?.seq ? this.#head.hash : this.#expected.get(seq);
    if (known !== undefined && known !== hash) throw new HistoryError(seq, "has another hash now");
    if (seq > (this.#head?.seq ?? -1)) this.#expected.set(seq, hash);
    this.#joinedAt = Math.min(this.#joinedAt, seq);
  }

  /** Holds the records that follow to what the table says that it hides, and has revealed. */
  meet(table: TableInfo): void {
    this.#table.meet(table);
    this.expectOpen(lastOpen(table));
  }

  /** Refuses from now on any sealed record up to that one. */
  expectOpen(seq: number): void {
    this.#openTo = Math.max(this.#openTo, seq);
  }

  /** Checks the next record, or throws a `CheckError` and stays as it was. */
  check(record: RecordParts): Checked {
    const { seq, sealed } = record;
    const hash = this.#checkHashes(record);
    this.#shown.checkHash(seq, hash);
    const checked = sealed ? this.#checkSealed(record, sealed) : this.#checkWhole(record);
    this.#head = { seq, hash };
    this.#firstSeq = Math.min(this.#firstSeq, seq);
    this.#expected.delete(seq);
    if (sealed) this.#sealed.add(seq);
    if (this.#sealed.size) this.#shown.remember(record, hash);
    else if (this.#firstSeq === 0) this.#shown.forget(seq);
    this.expectOpen(record.revealedTo ?? -1);
    this.#shown.sawReveal(record.revealedTo ?? -1);
    return { seq, hash, ...checked };
  }

  #checkHashes({ seq, body, sealed, previousHash, hash: claimed }: RecordParts): string {
    const previous = bytesToHex(previousHash);
    const digest = sealed?.digest ?? sha256(body);
    const hash = bytesToHex(sha256(concatBytes(previousHash, digest)));
    if (this.#head && seq !== this.#head.seq + 1) {
      throw new CheckError("chain", seq, `came after record ${this.#head.seq}`);
    }
    if (
      hash !== bytesToHex(claimed) ||
      digest.length !== DIGEST_BYTES ||
      (seq === 0 && previous !== BEFORE_FIRST)
    ) {
      throw new CheckError("chain", seq, "does not match its hash");
    }
    if (previous !== (this.#head?.hash ?? this.#expected.get(seq - 1) ?? previous)) {
      throw new HistoryError(seq - 1, "has another hash now");
    }
    if (hash !== (this.#expected.get(seq) ?? hash)) {
      throw new HistoryError(seq, "has another hash now");
    }
    return hash;
  }

  #checkWhole(record: RecordParts): Omit<Checked, keyof Head> {
    const { seq, lines = [] } = record;
    const body = readBody(seq, record.body);
    const { dice, link, secret, events } = body;
    if (body.seq !== seq) throw new CheckError("chain", seq, `calls itself record ${body.seq}`);
    const is = nature(body);
    this.#checkLoss(seq, is.lostHistory);
    const hid = this.#hidBefore(seq);
    const starts = startsSecrets(body, hid);
    const hides =
      seq > this.#table.plainTo && (starts || (seq > 0 && hid !== false && body.salted));
    const forks = body.commandKind === "fork" && seq <= this.#joinedAt;
    const problem =
      chainProblem(seq === 0, body, this.#tip, forks) ??
      (hides ? chainProblem(starts, secret, this.#secretTip, forks) : strayChainProblem(body)) ??
      diceProblem(dice, { chain: link, secret: secret.link }, is.failed) ??
      this.#reuseProblem(body) ??
      rollsProblem(body, lines);
    if (problem) throw new CheckError("dice", seq, problem);
    const lie = storyProblem(body, record);
    if (lie) throw new CheckError("story", seq, lie);
    this.#checkReveal(record);
    this.#shown.checkOpened(body, is, hides);

    const isHeld = seq === 0 || hid === false || !secret.link || this.#secretTip !== undefined;
    const anchored = isHeld && (seq === 0 || !link || this.#tip !== undefined);
    const waits = !isHeld || dice.some(({ of }) => of && this.#sealed.has(of[0]));
    this.#tip = tipAfter(seq === 0, body, this.#tip);
    this.#secretTip = tipAfter(starts, secret, this.#secretTip);
    this.#hides = hid === true || hides;
    if (dice.length) this.#dice.set(seq, dice);
    const uncheckedLines = waits ? uncheckedIn(lines) : [];
    const disclosed = link && bytesToHex(link.hash);
    return { sealed: false, uncheckedLines, events, dice, link: disclosed, anchored, ...is };
  }

  #checkSealed(record: RecordParts, seal: Sealed): Omit<Checked, keyof Head> {
    const { seq, kind, lines = [], revealedTo = -1 } = record;
    const wrong = this.#sealProblem(record, Math.max(this.#openTo, revealedTo));
    this.#checkReveal(record);
    if (wrong) throw new CheckError("unreadable", seq, wrong);
    const step = readSeal(seq, seal);
    const { link, dice } = step;
    const is = sealedNature(record);
    this.#checkLoss(seq, is.lostHistory);
    const problem =
      chainProblem(seq === 0, step, this.#tip, kind === "fork" && seq <= this.#joinedAt) ??
      diceProblem(dice, { chain: link }, seal.failed) ??
      sealedRollsProblem(dice, lines);
    if (problem) throw new CheckError("dice", seq, problem);

    const anchored = seq === 0 || !link || this.#tip !== undefined;
    this.#tip = tipAfter(seq === 0, step, this.#tip);
    this.#secretTip = undefined;
    this.#hides = true;
    return {
      sealed: true,
      uncheckedLines: uncheckedIn(lines),
      events: [],
      dice,
      link: link && bytesToHex(link.hash),
      anchored,
      ...is,
    };
  }

  /** Whether the log hid anything just before that record, if this checker can tell. */
  #hidBefore(seq: number): boolean | undefined {
    return seq > 0 && seq <= this.#table.plainTo + 1 ? false : this.#hides;
  }

  /** A log that hid nothing may start to only with the first record of a chapter. */
  #mayHide(record: RecordParts): boolean {
    const { hides, plainTo } = this.#table;
    if (this.#asSide && hides) return true;
    const goesOn = this.#hidBefore(record.seq) ?? hides !== false;
    return record.seq > plainTo && (goesOn || beginsChapter(record));
  }

  #sealProblem(record: RecordParts, openTo: number): string | undefined {
    const { seq, body } = record;
    if (body.length) return "comes both sealed and with a body";
    if (!this.#mayHide(record)) return "is sealed, at a table that hides nothing";
    return seq <= openTo && !this.#asSide ? "is sealed, though this seat may read it" : undefined;
  }

  #checkReveal({ seq, revealedTo = -1 }: RecordParts): void {
    if (revealedTo > seq) throw new CheckError("story", seq, "reveals records that come after it");
  }

  #checkLoss(seq: number, lostHistory: boolean): void {
    if (lostHistory && seq > this.#joinedAt) {
      throw new HistoryError(seq, "says that records were lost");
    }
  }

  #reuseProblem({ seq, dice }: Body): string | undefined {
    for (const { sides, face, source, of } of dice) {
      if (source !== "reused") continue;
      if (!of || of[0] >= seq) return "reuses a die from no earlier record";
      const old = this.#dice.get(of[0])?.[of[1]];
      const wasRead = of[0] >= this.#firstSeq && !this.#sealed.has(of[0]);
      if (wasRead && (old?.face !== face || old.sides !== sides)) {
        return `reuses a die that record ${of[0]} does not hold`;
      }
    }
    return undefined;
  }
}

function uncheckedIn(lines: Line[]): number[] {
  return lines.flatMap(({ roll }, index) => (roll && isRollUnchecked(roll) ? [index] : []));
}
