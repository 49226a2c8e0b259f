import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";
import { type Body, type Die, readBody } from "./body.js";
import { faces } from "./dice.js";
import { CheckError, HistoryError } from "./errors.js";
import type { Line, Update } from "./gen/fraylog/v1/record_pb.js";
import { storyProblem } from "./story.js";

/** A record's number and its hash in hex: keep one, and the log up to it cannot change unseen. */
export interface Head {
  seq: number;
  hash: string;
}

/** What was checked of one record. */
export interface Checked extends Head {
  /** Its dice. Those whose source is "chain" were worked out again from `link`. */
  dice: Die[];
  /** The link that it disclosed, in hex, if it drew from the chain. */
  link?: string;
  /** False only for the first link after a start in mid-log, which had nothing to be held to. */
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

const BEFORE_FIRST = "00".repeat(32);

/** Checks consecutive records, from any starting point, with no rules and no server. */
export class Checker {
  #head?: Head;
  #tip?: { hash: string; left: number };
  #joinedAt = Infinity;
  readonly #expected = new Map<number, string>();
  readonly #dice = new Map<number, Die[]>();
  #firstSeq = Infinity;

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

  /** Checks the next record, or throws a `CheckError` and stays as it was. */
  check(record: RecordParts): Checked {
    const { seq } = record;
    const hash = this.#checkHashes(record);
    const body = readBody(seq, record.body);
    if (body.seq !== seq) throw new CheckError("chain", seq, `calls itself record ${body.seq}`);
    if (nature(body).lostHistory && seq > this.#joinedAt) {
      throw new HistoryError(seq, "says that records were lost");
    }
    const opening = seq === 0 ? body.anchor : undefined;
    const tip = opening ? { hash: bytesToHex(opening.hash), left: opening.left } : this.#tip;
    const problem = this.#chainProblem(body, tip) ?? this.#facesProblem(body, record.lines);
    if (problem) throw new CheckError("dice", seq, problem);
    const lie = storyProblem(body, record);
    if (lie) throw new CheckError("story", seq, lie);

    const next = (opening ? undefined : body.anchor) ?? body.link;
    this.#tip = next ? { hash: bytesToHex(next.hash), left: next.left } : tip;
    this.#head = { seq, hash };
    this.#firstSeq = Math.min(this.#firstSeq, seq);
    this.#expected.delete(seq);
    if (body.dice.length) this.#dice.set(seq, body.dice);
    const link = body.link && bytesToHex(body.link.hash);
    return {
      seq,
      hash,
      dice: body.dice,
      link,
      anchored: !link || tip !== undefined,
      ...nature(body),
    };
  }

  #checkHashes({ seq, body, previousHash, hash: claimed }: RecordParts): string {
    const previous = bytesToHex(previousHash);
    const hash = bytesToHex(sha256(concatBytes(previousHash, sha256(body))));
    if (this.#head && seq !== this.#head.seq + 1) {
      throw new CheckError("chain", seq, `came after record ${this.#head.seq}`);
    }
    if (hash !== bytesToHex(claimed) || (seq === 0 && previous !== BEFORE_FIRST)) {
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

  #chainProblem(body: Body, tip?: { hash: string; left: number }): string | undefined {
    const { seq, link, anchor } = body;
    if (seq === 0 && !anchor) return "has no anchor for the dice";
    if (link && tip && (bytesToHex(sha256(link.hash)) !== tip.hash || link.left !== tip.left - 1)) {
      return "discloses a link that is not the next of the chain";
    }
    const forks = body.commandKind === "fork" && seq <= this.#joinedAt;
    if (anchor && seq > 0 && link?.left !== 0 && !forks) return "swaps the chain for another";
    return undefined;
  }

  #facesProblem(body: Body, lines: Line[] = []): string | undefined {
    const { seq, dice, link, rolled } = body;
    for (const { sides, face, source, of } of dice) {
      if (face < 1 || face > sides) return `shows ${face} on a die of ${sides} sides`;
      if (source === "reused") {
        if (!of || of[0] >= seq) return "reuses a die from no earlier record";
        const old = this.#dice.get(of[0])?.[of[1]];
        if (of[0] >= this.#firstSeq && (old?.face !== face || old.sides !== sides)) {
          return `reuses a die that record ${of[0]} does not hold`;
        }
      } else if (source !== "chain" && source !== "entered") {
        return "has a die from an unknown source";
      }
    }
    const drawn = dice.filter((die) => die.source === "chain");
    if (drawn.length) {
      if (!link) return "has dice but no link";
      const sides = drawn.map((die) => die.sides);
      if (!show(drawn, faces(link.hash, sides))) return "has dice that its link does not give";
    } else if (link && !nature(body).failed) {
      return "throws a link away without saying so";
    }
    if (!show(dice, rolled)) return "uses faces other than its dice";
    const rolls = lines.flatMap((line) => line.roll ?? []);
    const shown = rolls.flatMap((roll) => roll.faces);
    return !rolls.length || show(dice, shown)
      ? undefined
      : "is shown with other faces than its dice";
  }
}

function nature({ seq, events, answersDecision }: Body) {
  const has = (kind: string) => events.some(({ event }) => event === kind);
  return {
    failed: has("failed"),
    lostHistory: has("history-lost"),
    objection: has("noted") && events[0]?.objection === true,
    outlastsRewinds: seq > 0 && !answersDecision && !has("ruled") && !has("rewound"),
  };
}

function show(dice: Die[], wanted: number[]): boolean {
  return dice.length === wanted.length && dice.every((die, index) => die.face === wanted[index]);
}
