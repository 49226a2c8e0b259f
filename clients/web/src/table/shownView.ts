/** The board on show: the present one, or that of the record being looked at. */

import type { View } from "fraylog-client";
import { useRef } from "preact/hooks";
import type { Wounds } from "../board/Figures";
import { useLasting } from "../ui/useLasting";
import { useLoad } from "../ui/useLoad";
import type { Fight } from "./fight";

const SCRUB_SETTLE_MS = 30;

interface Shown {
  view: View;
  /** The record that `view` comes after. */
  seq: number;
  /** True while the board asked for has not come. Before long, `view` then has nobody on it. */
  loading: boolean;
  error?: unknown;
  wounds: Wounds;
}

/** With `before`, a moment is shown as it was before its record. */
export function useShownView(fight: Fight, present: View, before: boolean): Shown {
  const moment = fight.moment.value;
  const wanted = moment && moment - Number(before);
  const old = useLoad(
    async () =>
      wanted === undefined
        ? undefined
        : { fight, seq: wanted, view: await fight.past.view(wanted) },
    [fight, wanted, fight.log.revision.value],
    SCRUB_SETTLE_MS,
  );
  const read = useLoad(() => fight.readBackTo(moment ?? Infinity), [fight, moment]);
  const loading = wanted !== undefined && !(old.current && old.value?.view);
  const late = useLasting(loading);
  const past =
    wanted !== undefined && old.value?.fight === fight && old.value.view ? old.value : undefined;
  const view = past?.view ?? present;
  const wounds = useWounds(fight, view, past?.seq);
  const empty = { ...view, caption: "", tokens: [], links: [], items: [] };
  const seq = past?.seq ?? fight.log.shown.value;
  return {
    view: late ? empty : view,
    seq,
    loading,
    error: [old, read].find(({ current, error }) => current && error)?.error,
    wounds,
  };
}

/** What each figure last lost in play, or in a step to the next record. A jump loses nothing. */
function useWounds({ log }: Fight, view: View, pastSeq?: number): Wounds {
  const [seq, live] = [pastSeq ?? log.shown.peek(), pastSeq === undefined];
  const last = useRef({ log, view, seq, live, wounds: new Map() as Wounds });
  const was = last.current;
  if (view === was.view) return was.wounds;
  const sameFight = log === was.log && view.chapter?.number === was.view.chapter?.number;
  const played = sameFight && live && was.live && !log.rewoundSince(was.seq);
  const stepped = sameFight && seq === was.seq + 1 && log.entries[seq]?.rewoundTo === undefined;
  const wounds: Wounds = new Map(played ? was.wounds : []);
  const before = new Map(was.view.tokens.map((token) => [token.id, token]));
  for (const token of played || stepped ? view.tokens : []) {
    // A sheet that is withheld has no health, which is not the loss of it.
    const lost = token.fullHealth ? (before.get(token.id) ?? token).health - token.health : 0;
    if (lost > 0) wounds.set(token.id, { seq, lost });
  }
  last.current = { log, view, seq, live, wounds };
  return wounds;
}
