/** The log, or one chapter of it, as a file. */

import { ExportFormat } from "fraylog-client";
import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Controller } from "../play/controller";
import { Button, Field, Menu } from "../ui/controls";
import { download } from "../ui/files";
import { chapterName, isResumed } from "./chapters";
import type { Scene } from "./scene";
import { isSealed } from "./Secrets";

const FILES = [
  { label: "Replay page", format: ExportFormat.HTML, extension: "html" },
  { label: "Transcript", format: ExportFormat.MARKDOWN, extension: "md" },
  { label: "Archive", format: ExportFormat.FRAY, extension: "fray" },
  { label: "JSON lines", format: ExportFormat.JSONL, extension: "jsonl" },
];

export function Exports(scene: Scene & { controller: Controller }) {
  const { fight, controller, info } = scene;
  const runs = fight.log.runs.value;
  const begun = runs.filter((run) => !isResumed(run));
  const [picked, setPicked] = useState(0);
  const chapter = begun[picked - 1]?.chapter;
  const last = runs.findLast((run) => !chapter || run.chapter.number === chapter.number)?.last;
  const revealed = fight.log.revealedTo.value;
  const partly = isSealed(scene, last ?? 0);
  const waits = partly && revealed < (chapter?.firstSeq ?? 0);

  async function save(format: ExportFormat, extension: string) {
    const file = await controller.live.table.export(format, undefined, {
      chapter: chapter?.number,
    });
    download(file, chapter ? chapterName(chapter) : info.title, extension);
  }

  return (
    <>
      {begun.length > 1 && (
        <Field label="What to save">
          <Menu
            label="What to save"
            choices={[
              "Every chapter",
              ...begun.map((run) => chapterName(run.chapter) + (run.undone ? " (undone)" : "")),
            ]}
            picked={picked}
            onPick={setPicked}
          />
        </Field>
      )}
      {chapter && chapter.number > 1 && (
        <p class="faint">
          A replay page or an archive holds the earlier chapters too, since a check starts from the
          first record.
        </p>
      )}
      {partly && (
        <p class="faint">
          The transcript is the story as you were told it. The other files hold whole records, so
          they {waits ? "wait for the GM's reveal" : `end at record ${revealed}`}.
        </p>
      )}
      <div class="offers">
        {FILES.map(({ label, format, extension }) => (
          <Button
            key={label}
            icon={Download}
            disabled={waits && format !== ExportFormat.MARKDOWN}
            onClick={() => save(format, extension)}
          >
            {label}
          </Button>
        ))}
      </div>
    </>
  );
}
