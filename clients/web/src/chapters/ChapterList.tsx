/** The chapters of a table, to look back at or to reveal. */

import { BookOpen } from "lucide-preact";
import { useState } from "preact/hooks";
import { chapterName, isResumed, type Run } from "../table/chapters";
import type { Scene } from "../table/scene";
import { isSealed, mayRevealChapter, Reveal } from "../table/Secrets";
import { classes } from "../ui/classes";
import { Button, Dialog } from "../ui/controls";

export function ChapterHeading({ run }: { run: Run }) {
  return (
    <h3 class={classes("chapter-heading", { undone: run.undone })}>
      <span>
        {isResumed(run) && "Back in "}
        {chapterName(run.chapter)}
      </span>
      {run.undone && <span class="badge">undone</span>}
    </h3>
  );
}

/** There is no button at a table that has had only one chapter. */
export function ChapterButton({ onPick, ...scene }: Scene & { onPick: (seq: number) => void }) {
  const { fight, controller } = scene;
  const [open, setOpen] = useState(false);
  const runs = fight.log.runs.value;
  const shown = fight.log.runAt(fight.moment.value ?? Infinity);
  if (runs.length < 2) return null;
  function pick({ first }: Run) {
    setOpen(false);
    onPick(first);
  }
  return (
    <>
      <Button kind="chip" icon={BookOpen} label="Chapters" onClick={() => setOpen(true)}>
        {shown?.chapter.number}
      </Button>
      {open && (
        <Dialog title="Chapters" onClose={() => setOpen(false)}>
          <ol class="chapter-list">
            {runs.toReversed().map((run) => (
              <li key={run.first} class={classes({ undone: run.undone })}>
                <Button kind="offer" pressed={run === shown} onClick={() => pick(run)}>
                  <span>
                    {isResumed(run) && "Back in "}
                    {chapterName(run.chapter)}
                    <small>
                      {run.first === run.last
                        ? `Record ${run.first}`
                        : `Records ${run.first} to ${run.last}`}
                    </small>
                  </span>
                  {run.undone && <span class="badge">undone</span>}
                  {controller && isSealed(scene, run.last) && <span class="badge">sealed</span>}
                  {controller && run === runs.at(-1) && <span class="badge">now</span>}
                </Button>
                {controller && mayRevealChapter(scene, run) && (
                  <Reveal controller={controller} run={run} />
                )}
              </li>
            ))}
          </ol>
        </Dialog>
      )}
    </>
  );
}
