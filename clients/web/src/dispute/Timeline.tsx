/** A slider over one chapter, with its abandoned lines, rulings and notes marked. */

import { ChevronLeft, ChevronRight, Pause, Play } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { ChapterButton } from "../chapters/ChapterList";
import { dwellMs } from "../table/playback";
import type { Scene } from "../table/scene";
import { IconButton } from "../ui/controls";

/** A replay is read, where a live fight is only glanced at. */
const REPLAY_SLOWNESS = 2;
const MOST_MARKS = 200;

export function Timeline(props: Scene & { live: boolean; onScrub: () => void }) {
  const { fight, live, onScrub } = props;
  const { log } = fight;
  const last = log.shown.value;
  const moment = fight.moment.value;
  const at = moment ?? last;
  const run = log.runAt(at) ?? { first: 0, last };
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
  }, [playing, at, log.first.value]);

  function togglePlaying() {
    if (!playing && at >= last) go(live ? run.first : 0);
    setPlaying(!playing);
  }

  const isWithin = (seq: number) => run.first <= seq && seq <= run.last;
  const share = (seq: number) =>
    (100 * Math.max(0, Math.min(seq, run.last) - run.first)) / Math.max(1, run.last - run.first);
  const place = (seq: number) => `${share(seq)}%`;
  const abandoned = log.abandoned.value.filter(
    (span) => span.first <= run.last && span.last >= run.first,
  );
  const pins = log.landmarks.filter(
    ({ seq, pinnedTo }) => seq <= last && isWithin(pinnedTo ?? seq),
  );
  return (
    <div class="timeline">
      <ChapterButton {...props} onPick={go} />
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
          {abandoned.slice(0, MOST_MARKS).map(({ first, last }) => (
            <span
              key={first}
              class="abandoned"
              style={{ left: place(first - 1), width: `${share(last + 1) - share(first - 1)}%` }}
            />
          ))}
          {pins.slice(-MOST_MARKS).map(({ seq, ruling, pinnedTo }) => (
            <span
              key={seq}
              class={`pin ${ruling ? "ruling" : pinnedTo === undefined ? "rewind" : "note"}`}
              style={{ left: place(pinnedTo ?? seq) }}
            />
          ))}
        </div>
        <input
          type="range"
          aria-label="Timeline"
          aria-valuetext={`Record ${at} of ${last}`}
          min={run.first}
          max={run.last}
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
