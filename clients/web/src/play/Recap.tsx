/** What has happened since this seat last acted, for screens with no room for the log as well. */

import { Importance } from "fraylog-client";
import { useEffect, useState } from "preact/hooks";
import { Lines } from "../dispute/Lines";
import type { Scene } from "../table/scene";
import { classes } from "../ui/classes";

const MOST_RECORDS = 200;
const BLOWS_SHOWN = 3;
const OTHERS_SHOWN = 2;

/** With `blowsOnly`, as above a form, it keeps out of the way unless someone was struck. */
export function Recap({ fight: { log }, info, blowsOnly }: Scene & { blowsOnly: boolean }) {
  const end = log.shown.value + 1;
  const recent = log.held(Math.max(end - MOST_RECORDS, log.runAt(end)?.first ?? 0), end);
  // What came of the seat's own command is part of the news.
  const acted = recent.findLastIndex(
    ({ seat, origin, outlastsRewinds }) =>
      seat === info.seat && origin !== "plan" && !outlastsRewinds,
  );
  const since = recent.slice(Math.max(0, acted));
  const [open, setOpen] = useState(false);
  useEffect(() => setOpen(false), [since[0]]);

  const lines = since.filter(({ seq }) => !log.isAbandoned(seq)).flatMap((entry) => entry.lines);
  const blows = lines.filter(({ importance }) => importance === Importance.BLOW);
  const others = lines.filter(({ importance }) => importance === Importance.UNSPECIFIED);
  const room = blowsOnly ? 0 : Math.max(0, OTHERS_SHOWN - blows.length);
  const brief = [...blows.slice(-BLOWS_SHOWN), ...others.slice(Math.max(0, others.length - room))];
  if (!brief.length) return null;
  const folded = lines.length - brief.length;
  return (
    <button class={classes("recap", { open })} aria-expanded={open} onClick={() => setOpen(!open)}>
      <Lines lines={open ? lines : brief} dice={open} />
      {!open && folded > 0 && <span class="badge">{folded} more</span>}
    </button>
  );
}
