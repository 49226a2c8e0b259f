/** What the table keeps from its players, looking through a side's eyes, and the GM's reveal. */

import { command, Role } from "fraylog-client";
import { Eye, LockOpen } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Controller } from "../play/controller";
import { Button, Dialog, Field, Picker } from "../ui/controls";
import type { Run } from "./chapters";
import type { Scene } from "./scene";
import { lastSeeable } from "./seeAs";

const KEPT: Record<string, string> = {
  figures: "enemies that their side does not see",
  map: "the parts of the map that their side has not seen",
  sheets: "enemies' sheets",
  secrets: "whatever the GM hides or does in secret",
};

type Seated = Scene & { controller: Controller };

/** Whether that record is still sealed to this seat. */
export const isSealed = ({ fight, info }: Scene, seq: number): boolean =>
  info.hide.length > 0 && info.role !== Role.GM && seq > fight.log.revealedTo.value;

/** A reveal opens all that came before it, so none of that may be of the chapter being played. */
export function mayRevealChapter({ fight: { log }, info }: Scene, { last }: Run): boolean {
  const present = log.runs.value.at(-1)?.chapter.firstSeq ?? 0;
  return (
    info.role === Role.GM && info.hide.length > 0 && log.revealedTo.value < last && last < present
  );
}

export function Secrets(scene: Seated) {
  const { fight, controller, info } = scene;
  if (!info.hide.length) return null;
  const [revealed, last] = [fight.log.revealedTo.value, fight.log.shown.value];
  const finished = fight.log.runs.value.findLast((run) => mayRevealChapter(scene, run));
  const kept = Object.keys(KEPT).flatMap((kind) => (info.hide.includes(kind) ? KEPT[kind] : []));
  return (
    <>
      <h3>Secrets</h3>
      <p>
        Kept from players: {kept.join("; ")}.{" "}
        {revealed < 0 ? "Nothing is revealed yet." : `Records 0 to ${revealed} are revealed.`}
      </p>
      {finished && <Reveal controller={controller} run={finished} />}
      {controller.isGm.value && revealed < last && <Reveal controller={controller} />}
    </>
  );
}

/** Up to record `to`, or to the end of a chapter's `run`. With neither, every record so far. */
export function Reveal(props: { controller: Controller; to?: number; run?: Run }) {
  const { controller, run, to = run?.last } = props;
  const [asking, setAsking] = useState(false);
  const all = run ? `Reveal chapter ${run.chapter.number}` : "Reveal everything";
  const label = props.to === undefined ? all : "Reveal up to here";
  function reveal() {
    setAsking(false);
    return controller.outbox.send(label, [command("reveal", to === undefined ? {} : { to })]);
  }
  return (
    <>
      <Button kind={to === undefined ? "" : "chip"} icon={LockOpen} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {asking && (
        <Dialog
          title={props.to === undefined ? `${label}?` : `Reveal records 0 to ${to}?`}
          onClose={() => setAsking(false)}
        >
          <p>
            Everyone with a link will see all that you saw in those records: hidden figures, sheets,
            secret rolls and private notes. <b>This cannot be undone</b>, even by a rewind.
          </p>
          <p>
            {run && `That is records 0 to ${to}, with any earlier chapter. `}
            The first record of a chapter holds its whole map and every figure that began on it,
            even those that the players have not met. Later records stay sealed.
          </p>
          <Button kind="danger" icon={LockOpen} onClick={reveal}>
            Reveal for good
          </Button>
        </Dialog>
      )}
    </>
  );
}

export function SeeAs({ fight, controller, info }: Seated) {
  const [open, setOpen] = useState(false);
  const [{ asSide }, last] = [controller.live, lastSeeable(fight, info)];
  if (last < 0) return null;
  const { sides } = info;
  function pick(index: number) {
    controller.close();
    asSide.value = sides[index - 1];
    setOpen(false);
  }
  async function ask() {
    setOpen(true);
    // A ruling may have brought in another side.
    await controller.live.refreshInfo();
  }
  return (
    <>
      <Button
        kind="chip"
        icon={Eye}
        label="See as a side"
        pressed={asSide.value !== undefined}
        onClick={ask}
      />
      {open && (
        <Dialog title="See as a side" onClose={() => setOpen(false)}>
          <p>
            The map, the sheets and the log as that side was sent them
            {last < Infinity && `, up to record ${last}, the last revealed`}. Nobody is told.
          </p>
          <Field label="Whose view">
            <Picker
              label="Whose view"
              choices={["My own", ...sides]}
              picked={asSide.value === undefined ? 0 : sides.indexOf(asSide.value) + 1}
              onPick={pick}
            />
          </Field>
        </Dialog>
      )}
    </>
  );
}
