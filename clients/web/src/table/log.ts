/** The records that the page has read, without their boards, and which a rewind has left behind. */

import { batch, computed, signal } from "@preact/signals";
import {
  CheckError,
  openingFigures,
  type Checked,
  type OpeningFigure,
  type Update,
} from "fraylog-client";
import { runsOf, type Run, type Start } from "./chapters";

export type Entry = Pick<
  Update,
  "seq" | "seat" | "origin" | "timeMs" | "lines" | "rewoundTo" | "pinnedTo" | "ruling"
> &
  Pick<
    Checked,
    | "hash"
    | "objection"
    | "outlastsRewinds"
    | "sealed"
    | "uncheckedLines"
    | "dice"
    | "failed"
    | "lostHistory"
  >;

/** The records from `first` to `last`. */
export interface Span {
  first: number;
  last: number;
}

export class Log {
  /** Each record under its number. There are none before `first`. */
  readonly entries: Entry[] = [];
  /** The first record that has been read. Earlier chapters are read when they are asked for. */
  readonly first = signal(0);
  private readonly starts = signal<Start[]>([]);
  /** The chapters of the whole log, read or not. */
  readonly runs = computed(() => runsOf(this.starts.value, this.shown.value));
  /** The rewinds, rulings and notes. */
  landmarks: Entry[] = [];
  /** How many dice came from each source. */
  readonly dice = new Map<string, number>();
  /** The records that threw a roll away. */
  failed: Entry[] = [];
  /** The records that went on with new dice after the server lost others. */
  losses: Entry[] = [];
  /** The first record at this table, if it has been read: record 0, or the one that forked it. */
  opening?: Entry;
  /** The last record that the page has shown. Later ones wait for their turn to be animated. */
  readonly shown = signal(-1);
  /** The last record that everyone may read whole, at a table that hides something. */
  readonly revealedTo = signal(-1);
  /** The last record that a reveal has had checked whole, from record 0, in this visit. */
  openedTo = -1;
  /** Goes up whenever earlier entries have been read, or rewritten by a reveal. */
  readonly revision = signal(0);
  /** Who was there in each chapter's first record, by its number in the log, once it can be read. */
  readonly firstFigures = new Map<number, OpeningFigure[]>();

  readonly abandoned = computed(() => {
    const spans: Span[] = [];
    let [reached] = [this.shown.value, this.revision.value];
    for (const { seq, rewoundTo } of this.landmarks.toReversed()) {
      if (rewoundTo === undefined || seq > reached) continue;
      if (rewoundTo + 1 < seq) spans.push({ first: rewoundTo + 1, last: seq - 1 });
      reached = rewoundTo;
    }
    return spans;
  });

  /** Say where the chapters start, and which record will be the first to be added. */
  begin(starts: Start[], first: number): void {
    this.starts.value = starts;
    this.first.value = first;
  }

  add(update: Update, checked: Checked): Entry {
    const { seq, chapter } = update;
    const entry = (this.entries[seq] = this.entryOf(update, checked));
    const starts = this.starts.peek();
    if (chapter && seq > (starts.at(-1)?.first ?? -1))
      this.starts.value = [...starts, { chapter, first: seq }];
    this.index(entry);
    return entry;
  }

  /** Put records that have been revealed in the place of what was told of them. */
  rewrite(records: (Update & { checked: Checked })[]): void {
    for (const record of records) {
      if (this.entries[record.seq]?.sealed)
        this.entries[record.seq] = this.entryOf(record, record.checked);
    }
    this.reindex();
  }

  /** Take in records that run from before `first` to some that are held, and were checked as one. */
  extend(entries: Entry[]): void {
    for (const entry of entries) {
      if (!entry.sealed || !this.entries[entry.seq]) this.entries[entry.seq] = entry;
    }
    batch(() => {
      this.first.value = Math.min(this.first.peek(), entries[0]?.seq ?? Infinity);
      this.reindex();
    });
  }

  /** The records that have been read, from `first` to just before `end`. */
  held(first = 0, end?: number): Entry[] {
    // The entries are no signal, so whoever asks is drawn again when these change.
    const [least] = [this.first.value, this.shown.value, this.revision.value];
    return this.entries.slice(Math.max(first, least), end);
  }

  runAt(seq: number): Run | undefined {
    return this.runs.value.findLast(({ first }) => first <= seq);
  }

  entryOf(update: Update, checked: Checked): Entry {
    const { hash, dice, failed, lostHistory, objection, outlastsRewinds } = checked;
    const { sealed, uncheckedLines } = checked;
    const { seq, seat, origin, timeMs, lines, rewoundTo, pinnedTo, ruling } = update;
    // The checker passes a record that comes with no telling at all, as one in an archive does.
    if (!update.kind && !sealed) throw new CheckError("story", seq, "comes without its story");
    if (!sealed && seq === (update.chapter?.firstSeq ?? 0))
      this.firstFigures.set(seq, openingFigures(update));
    const told = { seq, seat, origin, timeMs, lines, rewoundTo, pinnedTo, ruling };
    const nature = { failed, lostHistory, objection, outlastsRewinds };
    return { ...told, ...nature, hash, dice, sealed, uncheckedLines };
  }

  private reindex(): void {
    [this.landmarks, this.failed, this.losses] = [[], [], []];
    this.dice.clear();
    for (const entry of this.held()) this.index(entry);
    this.revision.value++;
  }

  private index(entry: Entry): void {
    const { seq, lines, ruling, rewoundTo, pinnedTo } = entry;
    if (!seq || lines.some(({ kind }) => kind === "forked")) this.opening = entry;
    if (entry.failed) this.failed.push(entry);
    if (entry.lostHistory) this.losses.push(entry);
    if (ruling || rewoundTo !== undefined || pinnedTo !== undefined) this.landmarks.push(entry);
    for (const { source } of entry.dice) this.dice.set(source, (this.dice.get(source) ?? 0) + 1);
  }

  isAbandoned(seq: number): boolean {
    const passedOver = this.abandoned.value.some(({ first, last }) => first <= seq && seq <= last);
    return passedOver && !this.entries[seq]?.outlastsRewinds;
  }

  /** Whether it is an objection to a record that a later rewind has undone. */
  isUpheld({ seq, objection, pinnedTo = 0 }: Entry): boolean {
    const undoes = (later: Entry) => later.seq > seq && (later.rewoundTo ?? Infinity) < pinnedTo;
    return objection && this.isAbandoned(pinnedTo) && this.landmarks.some(undoes);
  }

  /** Whether the fight has been rewound since that record. */
  rewoundSince(seq: number): boolean {
    return this.landmarks.some((each) => each.seq > seq && each.rewoundTo !== undefined);
  }

  notesOn(seq: number): Entry[] {
    return this.landmarks.filter(({ pinnedTo }) => pinnedTo === seq);
  }
}
