/** The records that this seat's person has missed: while the page was closed, hidden or cut off. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { Importance, join, Role, type Chapter, type TableInfo } from "fraylog-client";
import { keepReadTo, readTo } from "../memory";
import { isResumed } from "../table/chapters";
import type { Live } from "../table/live";
import type { Entry } from "../table/log";

/** However long someone was away, only the latest records are fetched and told. */
const MOST_RECORDS = 300;
/** A glance at another window is no absence. */
const SHORTEST_MS = 2 * 60_000;

type Told = Pick<Entry, "seq" | "lines" | "timeMs">;

export interface Missed {
  /** Those that tell something, oldest first. */
  records: Told[];
  /** How many came before them that are left out, and the chapters that began among those. */
  skipped: number;
  chapters: Chapter[];
  /** Why the records from before this chapter could not be fetched. */
  error?: unknown;
}

export class Absence {
  readonly missed = signal<Missed>();
  /** True while missed records from before this chapter are on their way. */
  readonly fetching = signal(false);
  private readonly chapterRead = signal<number>();
  /** The present chapter, until its opening words have been put away in this browser. */
  readonly newChapter = computed(() => {
    const [info, chapter] = [this.live.fight.info.value, this.live.fight.view.value?.chapter];
    const read = this.chapterRead.value ?? (info && readTo(info, "chapter"));
    return chapter?.number === read ? undefined : chapter;
  });
  private readonly hidden = signal(document.hidden);
  private readonly gathering = signal(false);
  /** The last record that was on a screen that someone could see, with nothing missed before it. */
  private read?: number;

  constructor(private readonly live: Live) {}

  dismiss(): void {
    const [info, chapter] = [this.live.fight.info.peek(), this.newChapter.peek()];
    if (info && chapter) keepReadTo(info, (this.chapterRead.value = chapter.number), "chapter");
    this.missed.value = undefined;
  }

  /** Keep count of what has been read until the returned function is called. */
  track(): () => void {
    const { info, view, log, connected } = this.live.fight;
    const present = computed(() => Boolean(view.value) && connected.value && !this.hidden.value);
    const leaving = new AbortController();
    const { signal } = leaving;
    document.addEventListener("visibilitychange", () => (this.hidden.value = document.hidden), {
      signal,
    });
    let [wasPresent, arriving] = [false, true];
    const stop = effect(() => {
      const [isPresent, table, shown] = [present.value, info.peek(), log.shown.value];
      if (isPresent && !wasPresent && table) {
        untracked(() => void this.comeBack(table, arriving, signal));
        arriving = false;
      }
      wasPresent = isPresent;
      if (this.gathering.value || this.missed.value || !isPresent || !table) return;
      keepReadTo(table, (this.read = shown));
    });
    return () => {
      leaving.abort();
      stop();
    };
  }

  private async comeBack(info: TableInfo, arriving: boolean, signal: AbortSignal): Promise<void> {
    const { fight, table } = this.live;
    const left = arriving ? this.whereLeft(info) : this.read;
    if (left === undefined || this.gathering.peek()) return;
    keepReadTo(info, (this.read = left));
    this.gathering.value = true;
    try {
      const head = arriving ? fight.log.shown.peek() : (await table.info()).headSeq;
      // The seat may have acted since, on a device that is still open.
      const acted = fight.log
        .held(left)
        .findLast(
          ({ seat, origin, outlastsRewinds }) =>
            seat === info.seat && origin === "person" && !outlastsRewinds,
        );
      const missed = await this.gather(Math.max(left, acted?.seq ?? 0), head, signal);
      const sinceMs = missed.records[0]?.timeMs ?? Date.now();
      const isNews = missed.records.length + missed.skipped > 0;
      if (isNews && (arriving || Date.now() - sinceMs > SHORTEST_MS)) this.missed.value = missed;
    } catch {
      // The watch meets the same failure, and says so.
    } finally {
      this.fetching.value = this.gathering.value = false;
    }
  }

  /** The server knows how far any device was sent. Only this one knows if its own page was seen. */
  private whereLeft(info: TableInfo): number | undefined {
    const sentHere = this.live.fight.remembered?.seq;
    const here = readTo(info) ?? sentHere;
    // Many people may share a seat that only watches.
    const sent = [Role.GM, Role.PLAYER].includes(info.role) ? info.leftAtSeq : undefined;
    return sent !== undefined && (here === undefined || sent > (sentHere ?? here)) ? sent : here;
  }

  private async gather(after: number, last: number, signal: AbortSignal): Promise<Missed> {
    const first = Math.max(after + 1, last + 1 - MOST_RECORDS);
    const chapters = this.live.fight.log.runs
      .peek()
      .filter((run) => !run.undone && !isResumed(run) && run.first > after && run.first < first)
      .map(({ chapter }) => chapter);
    const missed: Missed = { records: [], skipped: first - after - 1, chapters };
    const held = (seq: number) => this.live.fight.log.entries[seq];
    const wanted = Array.from({ length: last + 1 - first }, (_, index) => first + index);
    const lacking = wanted.filter((seq) => !held(seq));
    const fetched = new Map<number, Told>();
    this.fetching.value = lacking.length > 0;
    try {
      for await (const each of this.fetch(lacking, signal)) fetched.set(each.seq, each);
    } catch (error) {
      missed.error = error;
    }
    for (const each of wanted.flatMap((seq) => held(seq) ?? fetched.get(seq) ?? [])) {
      const lines = each.lines.filter(({ importance }) => importance !== Importance.ROUTINE);
      if (lines.length) missed.records.push({ seq: each.seq, timeMs: each.timeMs, lines });
    }
    return missed;
  }

  /** The page's own log starts at the present chapter. A seat of its own keeps these out of that. */
  private async *fetch(seqs: number[], signal: AbortSignal): AsyncGenerator<Told> {
    const [from, last] = [seqs[0], seqs.at(-1)];
    if (from === undefined || last === undefined) return;
    const options = { from, signal, skipOldViews: true, offersOnDemand: true };
    for await (const update of join(this.live.link).updates(options)) {
      yield update;
      if (update.seq >= last) return;
    }
  }
}
