/** What comes before the choices: all that was missed, and a new chapter's opening words. */

import { BookOpen, History } from "lucide-preact";
import { Lines } from "../dispute/Lines";
import { chapterName } from "../table/chapters";
import { classes } from "../ui/classes";
import { Button, Notice } from "../ui/controls";
import { counted } from "../ui/lists";
import { messageOf } from "../ui/toasts";
import type { Absence, Missed } from "./absence";

const MISSED = "Since you left";
const MOST_CHAPTERS = 10;

export function News({ absence }: { absence: Absence }) {
  const [missed, chapter] = [absence.missed.value, absence.newChapter.value];
  if (absence.fetching.value)
    return (
      <section class="news missed" aria-label={MISSED} aria-busy>
        <header>
          <History aria-hidden="true" />
          <h2>{MISSED}</h2>
        </header>
        <p class="stack">Fetching what you missed…</p>
      </section>
    );
  if (!missed && !chapter) return null;
  const title = missed ? MISSED : chapter && chapterName(chapter);
  const Icon = missed ? History : BookOpen;
  return (
    <section class={classes("news", { missed })} aria-label={missed ? title : "New chapter"}>
      <header>
        <Icon aria-hidden="true" />
        <h2>{title}</h2>
        <Button kind="chip" onClick={() => absence.dismiss()}>
          Got it
        </Button>
      </header>
      <div class="stack" tabindex={0}>
        {missed && <Story missed={missed} />}
        {missed && chapter && <h3>Now: {chapter.title}</h3>}
        {chapter?.about && <p class="about">{chapter.about}</p>}
      </div>
    </section>
  );
}

function Story({ missed: { records, skipped, chapters, error } }: { missed: Missed }) {
  const days = records.map(({ timeMs }) =>
    new Date(timeMs).toLocaleDateString([], { weekday: "long", day: "numeric", month: "long" }),
  );
  const today = records.every(({ timeMs }) => isToday(timeMs));
  return (
    <>
      {skipped > 0 && (
        <p class="faint">
          This leaves out {counted(skipped, "earlier record")}. See the log for more.
        </p>
      )}
      {chapters.slice(-MOST_CHAPTERS).map((chapter) => (
        <p key={chapter.number} class="milestone">
          {chapterName(chapter)}
        </p>
      ))}
      {error !== undefined && <Notice>Some of it cannot be shown. {messageOf(error)}</Notice>}
      <ol>
        {records.map(({ seq, lines }, index) => (
          <li key={seq}>
            {!today && days[index] !== days[index - 1] && <h3 class="label">{days[index]}</h3>}
            <Lines lines={lines} dice={false} />
          </li>
        ))}
      </ol>
    </>
  );
}

const isToday = (timeMs: number) => new Date(timeMs).toDateString() === new Date().toDateString();
