/** Preparing a scenario by form. It knows no rules: the server describes the forms and checks them. */

import type { Host, RuleSet } from "fraylog-client";
import { ArrowLeft, ArrowRight, Download, EyeOff, Map as MapIcon, Redo2 } from "lucide-preact";
import { SlidersHorizontal, Swords, Undo2, Users } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Tap } from "../../board/Board";
import { sameCell, type Point } from "../../board/geometry";
import { Button, IconButton } from "../../ui/controls";
import { counted, listed } from "../../ui/lists";
import { messageOf, toast } from "../../ui/toasts";
import { useLoad } from "../../ui/useLoad";
import { DropZone } from "../fileInputs";
import { FileWorkSign } from "../fileWork";
import { MissingImages } from "../MissingImages";
import { changePlan, drafts, redo, stepsOf, undo, type FightDraft } from "../plan/drafts";
import { sidesOf, sketch, unplaced, withAllPlaced, withFigureAt } from "../plan/figures";
import { cellIn, groundMap } from "../plan/ground";
import { digestsIn } from "../plan/images";
import { unstoredImages } from "../plan/imageStore";
import { titleOf, type Plan } from "../plan/plan";
import { saveScenario, scenarioFile } from "../plan/saving";
import type { Editing } from "./editing";
import { FigureEditor } from "./FigureEditor";
import { FigurePalette } from "./FigurePalette";
import { GroundTools } from "./GroundTools";
import { OwnData } from "./OwnData";
import { Secrets } from "./Secrets";
import { Settings } from "./Settings";
import { Stage } from "./Stage";
import { addStamp, stampsOf } from "./stamps";
import { FIRST_BRUSH, TOOLS, usableBrush } from "./strokes";
import { useFiles } from "./useFiles";

const PANELS = {
  Figures: Users,
  Ground: MapIcon,
  Gear: Swords,
  Secrets: EyeOff,
  Rules: SlidersHorizontal,
};
const CHECK_SETTLE_MS = 150;
const NO_FIGURES = "Place some figures, or keep just the map for a table's Next fight.";

const readiness = (plan: Plan) =>
  sidesOf(plan).length > 1
    ? "Ready to play."
    : "Ready, with one side: a party to go exploring, or foes for a table's Next fight.";

interface BuilderProps {
  host: Host;
  ruleSets: RuleSet[];
  ruleSet: RuleSet;
  draft: FightDraft;
  /** A file to import as it opens. */
  mapFile?: File;
  onScenario: (plan: Plan) => void;
  onDone: () => void;
  onBack: () => void;
}

export function Builder(props: BuilderProps) {
  const { host, ruleSets, ruleSet, draft, mapFile, onScenario, onDone, onBack } = props;
  const { id, plan } = draft;
  const [panel, setPanel] = useState<string>(plan.figure.length ? "Figures" : "Rules");
  const [side, setSide] = useState(plan.figure[0]?.side ?? "red");
  const [stampId, setStampId] = useState<string>();
  const [wantedBrush, setBrush] = useState(FIRST_BRUSH);
  const [selected, setSelected] = useState<number>();
  const editing: Editing = {
    plan,
    ruleSet,
    change(change, gesture) {
      try {
        changePlan(id, change, gesture);
      } catch (error) {
        toast(messageOf(error));
      }
    },
  };
  const map = useMemo(() => groundMap(plan.map, ruleSet), [plan.map, ruleSet]);
  const brush = usableBrush(wantedBrush, map);
  const waiting = unplaced(plan, ruleSet);
  const lack = waiting.length
    ? `Off the map: ${listed(waiting.map(({ name }) => name))}.`
    : !plan.figure.length && NO_FIGURES;
  const checked = useLoad(
    () => (lack ? undefined : host.checkScenario({ file: scenarioFile(plan, ruleSet) })),
    [plan],
    CHECK_SETTLE_MS,
  );
  const sound = checked.current ? checked.value : undefined;
  const view = useMemo(() => sound?.view ?? sketch(plan, ruleSet), [sound, plan]);
  const figure = plan.figure[selected ?? -1];
  const stamps = stampsOf(editing);
  const stamp = stamps.find((each) => each.id === stampId) ?? stamps.find(({ keptAs }) => !keptAs);
  const files = useFiles(editing, {
    ...{ host, ruleSets, onScenario },
    draftId: id,
    onGround(what) {
      setPanel("Ground");
      setSelected(undefined);
      setBrush((now) => ({ ...now, name: what === "picture" ? TOOLS.picture : TOOLS.pan }));
    },
  });
  useEffect(() => mapFile && files.importMap(mapFile), [mapFile]);
  useUndoKeys(id);

  function place({ cell, figure: tapped }: Tap) {
    const isHere = (at?: Point) => at !== undefined && sameCell(at, cell);
    const there = plan.figure.findIndex((f) => (tapped ? f.id === tapped : isHere(cellIn(f.at))));
    setPanel("Figures");
    if (there >= 0) setSelected(there === selected ? undefined : there);
    else if (figure) editing.change((now) => withFigureAt(now, ruleSet, figure.id, cell));
    else if (stamp) addStamp(editing, stamp, side, cell);
  }

  async function save() {
    const images = await saveScenario(plan, ruleSet);
    if (images) toast(`Saved with ${counted(images, "image")}. Keep the files in one folder.`);
  }

  const panels = Object.entries(PANELS).filter(([name]) => name !== "Secrets" || ruleSet.canHide);
  const portrayed = panel === "Figures" ? figure : undefined;
  const isUnstored =
    (drafts.unstored.value.some((each) => each.id === id) && draft.edited) ||
    digestsIn(plan).some((digest) => unstoredImages.value.includes(digest));
  const { done, undone } = stepsOf(id);
  return (
    <div class="table builder">
      <header class="top">
        <IconButton icon={ArrowLeft} label="Back" onClick={onBack} />
        <div class="titles">
          <h1>{titleOf(plan)}</h1>
          <p class="caption">{ruleSet.title}</p>
        </div>
        <IconButton icon={Undo2} label="Undo" disabled={!done.length} onClick={() => undo(id)} />
        <IconButton icon={Redo2} label="Redo" disabled={!undone.length} onClick={() => redo(id)} />
        <IconButton
          icon={Download}
          label="Download the scenario"
          disabled={!plan.figure.length && !Object.keys(plan.map).length}
          onClick={save}
        />
        <Button kind="primary" disabled={!sound} onClick={onDone}>
          Seats <ArrowRight aria-hidden="true" class="roomy" />
        </Button>
      </header>
      <Stage
        {...{ editing, map, view }}
        selected={figure?.id}
        brush={panel === "Ground" ? brush : undefined}
        onPlace={place}
      >
        <p class={`banner ${lack ? "" : checked.error ? "offline" : "over"}`} role="status">
          {lack || (checked.error ? messageOf(checked.error) : readiness(plan))}
          {waiting.length > 0 && (
            <Button kind="chip" onClick={() => editing.change((p) => withAllPlaced(p, ruleSet))}>
              Bring them in
            </Button>
          )}
        </p>
        {isUnstored && (
          <p class="banner offline">This browser cannot keep the fight. Download it.</p>
        )}
        <MissingImages draft={draft} onFiles={files.supply} />
        <FileWorkSign work={files.work} />
      </Stage>
      <aside class="side">
        <nav class="tabs" aria-label="Panels">
          {panels.map(([name, Icon]) => (
            <button key={name} aria-current={panel === name} onClick={() => setPanel(name)}>
              <Icon aria-hidden="true" />
              {name}
            </button>
          ))}
        </nav>
        <section key={`${panel} ${selected}`} class="panel stack" aria-label={panel}>
          {panel === "Rules" && <Settings editing={editing} ruleSets={ruleSets} />}
          {panel === "Gear" && <OwnData editing={editing} />}
          {panel === "Secrets" && <Secrets editing={editing} map={map} />}
          {panel === "Ground" && (
            <GroundTools {...{ editing, map, files, brush }} onBrush={setBrush} />
          )}
          {panel === "Figures" && figure && (
            <FigureEditor {...{ editing, figure, files }} onSelect={setSelected} />
          )}
          {panel === "Figures" && !figure && (
            <FigurePalette
              {...{ editing, stamp }}
              side={side}
              read={(text) => host.readFigures(ruleSet.name, text)}
              onSide={setSide}
              onStamp={setStampId}
              onSelect={setSelected}
            />
          )}
        </section>
      </aside>
      <DropZone
        hint={portrayed ? `Drop a portrait for ${portrayed.name}` : "Drop a picture or a map file"}
        onFiles={(dropped) => files.take(dropped, portrayed?.id)}
      />
    </div>
  );
}

/** A box that is being typed in keeps the browser's own undo. */
function useUndoKeys(id: string): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
      const isTyping = (event.target as Element).matches("textarea, [type=text], [type=number]");
      if (isTyping || !["z", "y"].includes(key)) return;
      event.preventDefault();
      (key === "y" || event.shiftKey ? redo : undo)(id);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [id]);
}
