/** A fight as the page knows it, whether it comes from a server or from inside the file. */

import { batch, signal } from "@preact/signals";
import { CheckError, type CheckedUpdate } from "fraylog-client";
import type { Explanation, Head, HouseRule, TableInfo, View } from "fraylog-client";
import type { Images } from "./images";
import { Log, type Entry } from "./log";

/** Where older records, boards and explanations come from. */
export interface Past {
  view(seq: number): Promise<View | undefined> | View | undefined;
  explain(seq: number): Promise<Explanation> | Explanation | undefined;
  /** How the table differed from the standard after that record. */
  houseRules(seq: number): Promise<HouseRule[]> | HouseRule[];
  /** The records from that one on, checked, and held to `head`. A replay has read them all. */
  records?(from: number, head: Head): AsyncIterable<CheckedUpdate>;
}

export class Fight {
  readonly log = new Log();
  readonly info = signal<TableInfo>();
  /** The board after the last record shown. */
  readonly view = signal<View>();
  /** What stopped the page from following the fight. */
  readonly failure = signal<unknown>();
  readonly connected = signal(true);
  /** What a link named as its record, when there is no such record. */
  readonly missing = signal<string>();
  /** The head that this browser kept from an earlier visit. */
  remembered?: Head;
  private reading: Promise<unknown> = Promise.resolve();

  constructor(
    readonly past: Past,
    readonly images: Images,
    /** The record being looked at, when that is not simply the present. */
    readonly moment = signal<number>(),
  ) {}

  show(seq: number, view: View): void {
    batch(() => {
      this.log.shown.value = seq;
      this.view.value = view;
    });
  }

  lookAt(seq: number | undefined): void {
    this.moment.value = seq === undefined ? seq : Math.max(0, Math.min(seq, this.log.shown.peek()));
  }

  /** Read and check the log back to the start of that record's chapter, unless that is done. */
  readBackTo(seq: number): Promise<void> {
    const read = this.reading.then(() => this.read(seq));
    this.reading = read.catch((error: unknown) => {
      if (error instanceof CheckError) this.failure.value = error;
    });
    return read;
  }

  /** It reads on to the head: only so are the earlier hashes and dice tied to the later ones. */
  private async read(seq: number): Promise<void> {
    const { log, past } = this;
    const head = log.entries.at(-1);
    if (seq >= log.first.peek() || !head) return;
    const revealedTo = log.revealedTo.peek();
    const entries: Entry[] = [];
    for await (const record of past.records?.(log.runAt(seq)?.first ?? 0, head) ?? []) {
      entries.push(log.entryOf(record, record.checked));
      if (record.seq >= head.seq) break;
    }
    // A reveal in the meantime may have opened some that came sealed.
    if (log.revealedTo.peek() !== revealedTo) return this.read(seq);
    log.extend(entries);
  }
}

export const hasDice = ({ lines }: Entry): boolean => lines.some(({ roll }) => roll?.faces.length);

/** A side's roll, such as its initiative, may name no figure. */
export const nameIn = (view: View, id: string): string =>
  view.tokens.find((token) => token.id === id)?.name ?? (id === "gm" ? "the GM" : id || "A side");

export const seatLabel = (view: View, name: string): string =>
  view.seats.find((seat) => seat.name === name)?.label || name;

export const verdict = ({ result }: View): string =>
  result?.winner === undefined ? "The fight is a draw" : `The ${result.winner} side wins`;

export const figuresOf = (view: View, seat: string): string[] =>
  view.seats.find(({ name }) => name === seat)?.figures ?? [];

export const sideOf = (view: View, wanted: string): string[] =>
  view.tokens.filter(({ side }) => side === wanted).map(({ id }) => id);
