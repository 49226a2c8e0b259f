/** A slider over the whole log, with its abandoned lines, rulings and notes marked. */

import { ChevronLeft, ChevronRight, Pause, Play } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Fight } from "../table/fight";
import { dwellMs } from "../table/playback";
import { IconButton } from "../ui/controls";

/** A replay is read, where a live fight is only glanced at. */
const REPLAY_SLOWNESS = 2;
const MOST_MARKS = 200;

export function Timeline({
  fight,
  live,
  onScrub,
}: {
  fight: Fight;
  live: boolean;
  onScrub: () => void;
}) {
  const { log } = fight;
  const last = log.shown.value;
  const moment = fight.moment.value;
  const at = moment ?? last;
  const [playing, setPlaying] = useState(false);

  function go(seq: number) {
    fight.lookAt(live && seq >= last ? undefined : seq);
    onScrub();
  }

  useEffect(() => {
    const entry = log.entries[at];
    if (!playing || !entry) return;
    if (at >= last) {
      setPlaying(false);
      return;
    }
    const timer = setTimeout(() => go(at + 1), dwellMs(entry) * REPLAY_SLOWNESS);
    return () => clearTimeout(timer);
  }, [playing, at]);

  function togglePlaying() {
    if (!playing && at >= last) go(0);
    setPlaying(!playing);
  }

  const place = (seq: number) => `${(100 * seq) / Math.max(1, last)}%`;
  return (
    <div class="timeline">
      <IconButton
        icon={playing ? Pause : Play}
        label={playing ? "Pause" : "Replay the fight"}
        disabled={!last}
        onClick={togglePlaying}
      />
      <IconButton
        icon={ChevronLeft}
        label="Previous record"
        disabled={at === 0}
        onClick={() => go(at - 1)}
      />
      <div class="track">
        <div class="marks" aria-hidden="true">
          <span class="played" style={{ width: place(at) }} />
          {log.abandoned.value.slice(0, MOST_MARKS).map(({ first, last }) => (
            <span
              key={first}
              class="abandoned"
              style={{ left: place(first - 1), width: place(last - first + 2) }}
            />
          ))}
          {log.landmarks
            .slice(-MOST_MARKS)
            .map(
              ({ seq, ruling, pinnedTo }) =>
                seq <= last && (
                  <span
                    key={seq}
                    class={`pin ${ruling ? "ruling" : pinnedTo === undefined ? "rewind" : "note"}`}
                    style={{ left: place(pinnedTo ?? seq) }}
                  />
                ),
            )}
        </div>
        <input
          type="range"
          aria-label="Timeline"
          aria-valuetext={`Record ${at} of ${last}`}
          min={0}
          max={last}
          value={at}
          onInput={(event) => go(event.currentTarget.valueAsNumber)}
        />
      </div>
      <IconButton
        icon={ChevronRight}
        label="Next record"
        disabled={live ? moment === undefined : at >= last}
        onClick={() => go(at + 1)}
      />
      <span class="position">{live && moment === undefined ? "Now" : `${at}/${last}`}</span>
    </div>
  );
}
