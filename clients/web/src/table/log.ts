/** The records so far, without their boards, and which of them a rewind has left behind. */

import { computed, signal } from "@preact/signals";
import type { Checked, Update } from "fraylog-client";

export type Entry = Pick<
  Update,
  "seq" | "seat" | "origin" | "timeMs" | "lines" | "rewoundTo" | "pinnedTo" | "ruling"
> &
  Pick<Checked, "hash">;

/** The records from `first` to `last`. */
export interface Span {
  first: number;
  last: number;
}

export class Log {
  readonly entries: Entry[] = [];
  /** The rewinds, rulings and notes. */
  readonly landmarks: Entry[] = [];
  /** How many dice came from each source. */
  readonly dice = new Map<string, number>();
  /** The last record that the page has shown. Later ones wait for their turn to be animated. */
  readonly shown = signal(-1);

  readonly abandoned = computed(() => {
    const spans: Span[] = [];
    let reached = this.shown.value;
    for (const { seq, rewoundTo } of this.landmarks.toReversed()) {
      if (rewoundTo === undefined || seq > reached) continue;
      if (rewoundTo + 1 < seq) spans.push({ first: rewoundTo + 1, last: seq - 1 });
      reached = rewoundTo;
    }
    return spans;
  });

  add(update: Update, { hash, dice }: Checked): Entry {
    const { seq, seat, origin, timeMs, lines, rewoundTo, pinnedTo, ruling } = update;
    const entry = { seq, seat, origin, timeMs, lines, rewoundTo, pinnedTo, ruling, hash };
    this.entries.push(entry);
    if (ruling || rewoundTo !== undefined || pinnedTo !== undefined) this.landmarks.push(entry);
    for (const { source } of dice) this.dice.set(source, (this.dice.get(source) ?? 0) + 1);
    return entry;
  }

  isAbandoned(seq: number): boolean {
    return this.abandoned.value.some(({ first, last }) => first <= seq && seq <= last);
  }
}
