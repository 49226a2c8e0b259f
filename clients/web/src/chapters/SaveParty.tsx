/** Keeping figures as they stand, for another table. */

import { Host, parseInvite, type GetPartyResponse, type Table } from "fraylog-client";
import { BookUser, Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { bytesOf } from "../host/plan/bytes";
import { heldImages, withImagesSupplied } from "../host/plan/images";
import { keysOfText, planOf } from "../host/plan/reading";
import { keep, keepable, roster } from "../host/plan/roster";
import { saveWithImages } from "../host/plan/saving";
import type { Controller } from "../play/controller";
import type { Scene } from "../table/scene";
import { Button, Dialog, Field, Problem } from "../ui/controls";
import { counted, listed } from "../ui/lists";
import { toast } from "../ui/toasts";
import { useLoad } from "../ui/useLoad";
import { FigureTicks } from "./FigureTicks";

type Props = Scene & { controller: Controller; onClose: () => void };

export function SaveParty({ controller, info, view, onClose }: Props) {
  const { table, link } = controller.live;
  const { value: party, error } = useLoad(() => table.party(), [table]);
  const [chosen, setChosen] = useState<string[]>();
  const figures = chosen ?? party?.ids ?? [];
  const own = view.tokens.filter(({ id }) => party?.ids.includes(id)).map(({ side }) => side);
  const mayNameAny = controller.isGm.value || !info.hide.length;
  const tokens = view.tokens.filter(({ side }) => mayNameAny || own.includes(side));

  async function download() {
    const written = await table.party({ figures });
    const images = await portraits(table, written);
    await saveWithImages(written.scenario, `${info.title} party`, images);
    if (images.length)
      toast(`Saved with ${counted(images.length, "image")}. Keep the files in one folder.`);
    onClose();
  }

  async function addToRoster() {
    const ruleSets = await new Host(parseInvite(link).web).ruleSets();
    const written = await table.party({ figures });
    const bare = planOf(keysOfText(written.scenario) ?? {}, ruleSets);
    const ruleSet = ruleSets.find(({ name }) => name === info.rules);
    if (!bare || !ruleSet) throw new Error("The roster cannot hold these. Download them instead.");
    const files = await portraits(table, written);
    const read = files.map(async ({ name, file }) => ({ name, data: await bytesOf(file) }));
    const plan = withImagesSupplied(bare, await heldImages(await Promise.all(read)));
    roster.load();
    for (const figure of plan.figure) keep(keepable(figure, plan, ruleSet));
    if (roster.unstored.value.length)
      throw new Error("This browser cannot keep the roster. Download the party instead.");
    toast(`The roster now has ${listed(plan.figure.map(({ name }) => name))}.`);
    onClose();
  }

  return (
    <Dialog title="Save the party" onClose={onClose}>
      <Problem error={error} />
      <Field label="Who to save, with their wounds and gear">
        {(party ?? error) !== undefined && (
          <FigureTicks tokens={tokens} ticked={figures} onChange={setChosen} />
        )}
      </Field>
      <p class="faint">
        The roster is the builder's, in this browser. There each takes the place of any figure with
        its name.
      </p>
      <div class="offers">
        <Button icon={Download} disabled={!figures.length} onClick={download}>
          Save as a scenario
        </Button>
        <Button icon={BookUser} disabled={!figures.length} onClick={addToRoster}>
          Add to the roster
        </Button>
      </div>
    </Dialog>
  );
}

function portraits(table: Table, { images }: GetPartyResponse) {
  return Promise.all(
    Object.entries(images).map(async ([name, digest]) => ({
      name,
      file: await table.image(digest),
    })),
  );
}
