/** The fight as one side was sent it: a second log, with that side's lines and boards. */

import { join, Role, type TableInfo } from "fraylog-client";
import { useEffect, useMemo } from "preact/hooks";
import { Fight } from "./fight";
import { pastAt, WATCHING, type Live } from "./live";
import type { Scene } from "./scene";

/** The last record that this seat may see as any side did, or -1. */
export function lastSeeable({ log }: Fight, { role, hide }: TableInfo): number {
  if (!hide.length) return -1;
  return role === Role.GM ? Infinity : log.revealedTo.value;
}

/** The scene to show in place of the seat's own, once it has come. Nothing can be done in it. */
export function useSeenAs(own: Scene): Scene | undefined {
  const live = own.controller?.live;
  const [side, last] = [live?.asSide.value, lastSeeable(own.fight, own.info)];
  const seen = useMemo(
    () => (live && side !== undefined && last >= 0 ? new SideWatch(live, side, last) : undefined),
    [live, side, last],
  );
  useEffect(() => seen?.follow(), [seen]);
  const view = seen?.fight.view.value;
  return seen && view && { ...own, fight: seen.fight, view, controller: undefined, asSide: side };
}

class SideWatch {
  readonly fight: Fight;
  private readonly table;
  private readonly leaving = new AbortController();

  constructor(
    private readonly live: Live,
    private readonly side: string,
    private readonly last: number,
  ) {
    const own = live.fight;
    // A `Table` of its own, so that nothing sealed for that side is taken for what this seat was shown.
    this.table = join(live.link, { patienceMs: Infinity });
    this.fight = new Fight(pastAt(this.table, this.leaving.signal, side), own.images, own.moment);
  }

  /** Follow it until the returned function is called. */
  follow(): () => void {
    const { leaving } = this;
    this.read(leaving.signal).catch((error: unknown) => this.live.cannotSeeAs(error));
    return () => leaving.abort();
  }

  private async read(signal: AbortSignal): Promise<void> {
    const { fight, side, last } = this;
    const { log } = this.live.fight;
    const from = log.runAt(last)?.first ?? 0;
    fight.log.begin(log.runs.peek(), from);
    for await (const update of this.table.updates({ ...WATCHING, signal, from, asSide: side })) {
      const { seq } = fight.log.add(update, update.checked);
      const view = update.view ?? (seq === last ? await fight.past.view(seq) : undefined);
      if (view && (update.caughtUp || seq === last)) fight.show(seq, view);
      if (seq < last) continue;
      if (!signal.aborted) fight.lookAt(fight.moment.peek());
      return;
    }
  }
}
