/** The story so far, a window of it at a time. A line opens into its explanation. */

import { Importance, type Line } from "fraylog-client";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ChapterHeading } from "../chapters/ChapterList";
import { textOf } from "../play/values";
import { chapterName } from "../table/chapters";
import type { Entry, Log } from "../table/log";
import type { Scene } from "../table/scene";
import { classes } from "../ui/classes";
import { Button, Switch } from "../ui/controls";
import { Explained } from "./Explained";
import { Lines } from "./Lines";

const WINDOW = 80;
const HALF = WINDOW / 2;
const AT_THE_END_PIXELS = 60;

export function LogPanel(props: Scene & { onOpen: () => void }) {
  const { fight, onOpen } = props;
  const { log } = fight;
  const [moment, size] = [fight.moment.value, log.shown.value + 1];
  const revision = log.revision.value;
  const panel = useRef<HTMLElement>(null);
  const atTheEnd = useRef(true);
  const lastTop = useRef(0);
  /** The record that the reader has paged to, while looking at `from`. */
  const [paged, setPaged] = useState<{ to: number; from?: number }>();
  const middle = paged && paged.from === moment ? paged.to : (moment ?? size);
  const [first, end] = windowAround(log, middle, size);
  const runs = log.runs.value;
  const headings = new Map(runs.length > 1 ? runs.map((run) => [run.first, run]) : []);
  const unread = first === log.first.value ? log.runAt(first - 1) : undefined;

  useLayoutEffect(() => {
    const list = panel.current;
    if (!list) return;
    const row = middle < size && list.querySelector<HTMLElement>(`[data-seq="${middle}"]`);
    atTheEnd.current = !row;
    list.scrollTop = row ? row.offsetTop : list.scrollHeight;
    lastTop.current = list.scrollTop;
  }, [moment, paged, revision]);

  // The panel shrinks as the actions above it grow, and on a phone it starts out hidden.
  useLayoutEffect(() => {
    const list = panel.current;
    if (!list) return;
    const observer = new ResizeObserver(() => {
      if (!atTheEnd.current) return;
      list.scrollTop = list.scrollHeight;
      lastTop.current = list.scrollTop;
    });
    for (const element of [list, ...list.children]) observer.observe(element);
    return () => observer.disconnect();
  }, []);

  function onScroll() {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = panel.current ?? {};
    // The event comes a frame late, by when more lines may have come. Only going up leaves the end.
    const stays = atTheEnd.current && scrollTop >= lastTop.current;
    lastTop.current = scrollTop;
    atTheEnd.current =
      middle >= size && (stays || scrollHeight - scrollTop - clientHeight < AT_THE_END_PIXELS);
  }

  function toggle(seq: number) {
    fight.lookAt(seq === moment ? undefined : seq);
    onOpen();
  }

  async function pageBack() {
    await fight.readBackTo(first - 1);
    setPaged({ to: first, from: moment });
  }

  const [everything, setEverything] = useState(false);
  const told = (entry: Entry) =>
    everything || entry.seq === moment || noted.has(entry.seq)
      ? entry.lines
      : entry.lines.filter(({ importance }) => importance !== Importance.ROUTINE);
  const noted = new Set(log.landmarks.map(({ pinnedTo }) => pinnedTo));
  return (
    <section ref={panel} class="panel log" aria-label="Log" onScroll={onScroll}>
      <div>
        {middle < first && (
          <p class="faint reading" role="status">
            Reading and checking the earlier chapters…
          </p>
        )}
        {first > 0 && middle >= first && (
          <Button kind="quiet" onClick={pageBack}>
            {unread ? `Earlier, in ${chapterName(unread.chapter)}` : "Earlier"}
          </Button>
        )}
        <ol>
          {log.entries.slice(first, end).map((entry) => {
            const { seq, ruling, rewoundTo, pinnedTo } = entry;
            const lines = told(entry);
            const run = headings.get(seq);
            if (isSilent(entry) && seq !== middle && !run) return null;
            const [open, abandoned] = [seq === moment, log.isAbandoned(seq)];
            const kind = {
              open,
              abandoned,
              ruling,
              rewind: rewoundTo !== undefined,
              note: pinnedTo !== undefined,
            };
            return (
              <li key={seq} data-seq={seq} class={classes("entry", kind)}>
                {run && <ChapterHeading run={run} />}
                {(lines.length > 0 || open) && (
                  <button aria-expanded={open} onClick={() => toggle(seq)}>
                    <span class="seq">{seq}</span>
                    {lines.length ? (
                      <Lines lines={lines} />
                    ) : (
                      <span class="faint">
                        {entry.sealed ? "Sealed until the GM reveals it." : "Nothing to tell."}
                      </span>
                    )}
                    <Flags
                      on={{
                        abandoned,
                        upheld: log.isUpheld(entry),
                        "has notes": noted.has(seq),
                        ruling,
                        "secret roll": entry.lines.some(isSecretRoll),
                        private: entry.lines.some(isPrivateNote),
                        "not yet checked": lines.some((line) =>
                          entry.uncheckedLines.includes(entry.lines.indexOf(line)),
                        ),
                      }}
                    />
                  </button>
                )}
                {open && <Explained {...props} entry={entry} />}
              </li>
            );
          })}
        </ol>
        {end < size && (
          <Button kind="quiet" onClick={() => setPaged({ to: end, from: moment })}>
            Later
          </Button>
        )}
        <Switch on={everything} onChange={setEverything}>
          Show routine lines, such as initiative
        </Switch>
      </div>
    </section>
  );
}

const isSecretRoll = ({ roll }: Line) => roll?.figure === "gm" && roll.sources.includes("secret");
const isPrivateNote = ({ kind, facts }: Line) => kind === "noted" && textOf(facts.to) !== "";
const isSilent = (entry?: Entry) => entry?.sealed && !entry.lines.length;

/** The first record to list, and the one after the last. Those that tell nothing use up no room. */
function windowAround(log: Log, middle: number, size: number): [number, number] {
  const [entries, least] = [log.entries, log.first.value];
  const start = Math.max(least, Math.min(middle, size));
  let [first, end, room] = [start, start, WINDOW];
  while (end < size && room > HALF) if (!isSilent(entries[end++])) room--;
  while (first > least && room > 0) if (!isSilent(entries[--first])) room--;
  while (end < size && room > 0) if (!isSilent(entries[end++])) room--;
  return [first, end];
}

function Flags({ on }: { on: Record<string, boolean> }) {
  const flags = Object.keys(on).filter((flag) => on[flag]);
  if (!flags.length) return null;
  return (
    <span class="flags">
      {flags.map((flag) => (
        <span key={flag} class="badge">
          {flag}
        </span>
      ))}
    </span>
  );
}
