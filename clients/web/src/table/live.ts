/** Following a fight on a server, from one seat. */

import { signal } from "@preact/signals";
import {
  join,
  parseInvite,
  Role,
  type CheckedUpdate,
  type Shown,
  type Table,
  type TableInfo,
  type View,
} from "fraylog-client";
import { keepShown, rememberVisit, shownAt, visitTo } from "../memory";
import { messageOf, toast } from "../ui/toasts";
import type { Start } from "./chapters";
import { Fight, seatLabel, type Past } from "./fight";
import { Images } from "./images";
import type { Entry } from "./log";
import { Playback } from "./playback";

const HEARTBEAT_SECONDS = 2;
/** A slow network may be this long over one large update. */
const KEEPALIVE_MS = 10_000;
/** After an outage a browser may hold several dead connections, and each swallows one try. */
const FIRST_TRY_MS = 2_500;

export const WATCHING = {
  skipOldViews: true,
  offersOnDemand: true,
  socket: true,
  heartbeatSeconds: HEARTBEAT_SECONDS,
  keepaliveMs: KEEPALIVE_MS,
};

/** Whatever is being read stops when `signal` aborts. */
export const pastAt = (table: Table, signal: AbortSignal, asSide?: string): Past => ({
  view: async (seq) => (await table.state(seq, { asSide })).update?.view,
  explain: (seq) => table.explain(seq, { asSide }),
  houseRules: async (seq) => (await table.rules(seq)).houseRules,
  records: (from, { seq, hash }) =>
    table.updates({ ...WATCHING, signal, asSide, from, remembered: { seq, hash } }),
});

export class Live {
  readonly table: Table;
  readonly fight: Fight;
  readonly playback: Playback;
  /** The side through whose eyes the seat has asked to look. */
  readonly asSide = signal<string>();
  private readonly shown: Shown;
  private readonly leaving = new AbortController();

  constructor(readonly link: string) {
    const shown = (this.shown = shownAt(parseInvite(link).tableId));
    // No call gives up: the page says that the connection is lost, and all goes on when it is back.
    const table = (this.table = join(link, {
      patienceMs: Infinity,
      firstTryMs: FIRST_TRY_MS,
      shown,
    }));
    const images = new Images((name, seq) => table.image(name, seq));
    this.fight = new Fight(pastAt(table, this.leaving.signal), images);
    this.fight.remembered = visitTo(table.id)?.head;
    this.playback = new Playback(this.fight);
  }

  /** Take in each record of this chapter and on, until `signal` aborts. `at` is one to look at. */
  async follow(signal: AbortSignal, at?: string): Promise<void> {
    const { fight, table } = this;
    const opened: CheckedUpdate[] = [];
    signal.addEventListener("abort", () => {
      fight.images.close();
      this.leaving.abort();
    });
    const starts = await this.chapterStarts();
    const from = starts.at(-1)?.chapter.firstSeq ?? 0;
    fight.log.begin(starts, from);
    let latest: TableInfo | undefined;
    const updates = table.updates({
      ...WATCHING,
      signal,
      from,
      remember: true,
      onOpened: (record) => opened.push(record),
      remembered: fight.remembered,
      onInfo: (info) => (latest = info),
      onConnect: () => (fight.connected.value = true),
      onDisconnect: () => (fight.connected.value = false),
    });
    for await (const update of updates) {
      const entry = fight.log.add(update, update.checked);
      if (latest && (update.chapter || !fight.info.peek())) this.meet(latest);
      if (opened.length) this.noteOpened(opened.splice(0));
      if (update.revealedTo !== undefined) this.noteReveal(update.revealedTo);
      const info = fight.info.peek();
      if (!update.caughtUp || !update.view || !info) continue;
      // The table no longer offers that move.
      if (update.kind === "edition") await this.refreshInfo();
      const arriving = !fight.view.peek();
      this.playback.add(entry, update.view);
      if (arriving && at !== undefined) {
        if (/^\d+$/.test(at) && Number(at) <= entry.seq) fight.lookAt(Number(at));
        else fight.missing.value = at;
      }
      // A rewind may have gone back into a chapter that has not been read.
      if (update.chapter) this.readBackTo(update.chapter.firstSeq);
      this.remember(info, entry, update.view);
    }
  }

  async refreshInfo(): Promise<void> {
    this.fight.info.value = await this.table.info();
  }

  cannotSeeAs(error: unknown): void {
    this.asSide.value = undefined;
    toast(messageOf(error));
  }

  private async chapterStarts(): Promise<Start[]> {
    const late = setTimeout(() => (this.fight.connected.value = false), FIRST_TRY_MS);
    const spans = await this.table.chapters().finally(() => clearTimeout(late));
    return spans.flatMap(({ chapter, firstSeq }) => (chapter ? { chapter, first: firstSeq } : []));
  }

  /** A chapter may hide what the last one did not, and all before it then counts as revealed. */
  private meet(table: TableInfo): void {
    const { log, info } = this.fight;
    info.value = table;
    log.revealedTo.value = Math.max(log.revealedTo.peek(), table.revealedTo ?? -1);
  }

  private noteOpened(records: CheckedUpdate[]): void {
    const { log } = this.fight;
    log.openedTo = Math.max(log.openedTo, records.at(-1)?.seq ?? -1);
    log.rewrite(records);
  }

  private noteReveal(to: number): void {
    const { log, info, view } = this.fight;
    const before = log.revealedTo.peek();
    if (to <= before) return;
    log.revealedTo.value = to;
    if (!view.peek() || info.peek()?.role === Role.GM) return;
    this.readBackTo(before + 1);
    toast(`The GM has revealed records 0 to ${to}. Tap the shield for what this page checked.`);
  }

  private readBackTo(seq: number): void {
    this.fight.readBackTo(seq).catch((error: unknown) => toast(messageOf(error)));
  }

  private remember(info: TableInfo, { seq, hash }: Entry, view: View) {
    const { tableId, title, seat, role, hide } = info;
    // The GM is shown nothing sealed, and may share this browser with a player who is.
    if (hide.length && role !== Role.GM) keepShown(tableId, this.shown);
    const { opening } = this.fight.log;
    const copiedAt = opening?.seq ? opening.seq - 1 : undefined;
    rememberVisit(
      {
        tableId,
        title,
        head: { seq, hash },
        ...(opening && { openedMs: opening.timeMs, copiedAt }),
      },
      { name: seat, label: seatLabel(view, seat), role, link: this.link },
    );
  }
}
