/** Opening a scenario with its images, a map, a saved fight or a roster, whatever the file is called. */

import { Grid, type Host, type OpenedTable, type RuleSet } from "fraylog-client";
import { PencilRuler, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button, Dialog } from "../ui/controls";
import { counted } from "../ui/lists";
import { toast } from "../ui/toasts";
import { DropZone, FileButton } from "./fileInputs";
import { FileWorkSign, useFileWork } from "./fileWork";
import { openFile, sortFiles } from "./plan/files";
import type { Plan } from "./plan/plan";

interface OpenFileProps {
  host: Host;
  ruleSets: RuleSet[];
  onSound: (plan: Plan) => void;
  onMend: (plan: Plan) => void;
  onMap: (file: File, ruleSet: RuleSet) => void;
  onImported: (table: OpenedTable) => void;
}

export function OpenFile({ host, ruleSets, onSound, onMend, onMap, onImported }: OpenFileProps) {
  const work = useFileWork();
  const [faulty, setFaulty] = useState<Plan>();
  const [mapFile, setMapFile] = useState<File>();

  function open(files: [File, ...File[]]) {
    work.run("Reading", async () => {
      setFaulty(undefined);
      const { main = files[0], images } = await sortFiles(files);
      const found = await openFile(main, images, host, ruleSets);
      if (found.kind === "fight") onImported(await host.importTable(found.archive));
      else if (found.kind === "map") setMapFile(main);
      else if (found.kind === "roster")
        toast(`The roster gains ${counted(found.added, "figure")}.`);
      else if (!found.plan.figure.length) onMend(found.plan);
      else if (!found.fault) onSound(found.plan);
      else {
        setFaulty(found.plan);
        throw found.fault;
      }
      return undefined;
    });
  }

  return (
    <>
      <FileButton icon={Upload} multiple onFiles={open}>
        Open a file
      </FileButton>
      <DropZone hint="Drop a scenario with its images, a map or a saved fight" onFiles={open} />
      <FileWorkSign work={work} />
      {faulty && (
        <Button icon={PencilRuler} onClick={() => onMend(faulty)}>
          Mend it in the builder
        </Button>
      )}
      {mapFile && (
        <Dialog title="Which rules is this map for?" onClose={() => setMapFile(undefined)}>
          {ruleSets.map((each) => (
            <Button key={each.name} kind="offer" onClick={() => onMap(mapFile, each)}>
              <span>{each.title}</span>
              <span class="badge">{each.map?.grid === Grid.HEX ? "hexes" : "squares"}</span>
            </Button>
          ))}
        </Dialog>
      )}
    </>
  );
}
