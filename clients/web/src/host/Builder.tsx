/** Setting up a scenario by form: figures, ground and options. */

import type { Host, RuleSet, ScenarioSource } from "fraylog-client";
import {
  ArrowLeft,
  ArrowRight,
  Download,
  Map as MapIcon,
  SlidersHorizontal,
  Users,
} from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Board, type Tap } from "../board/Board";
import { acrossNearestEdge, geometryOf, sameCell } from "../board/geometry";
import { Button, IconButton } from "../ui/controls";
import { download } from "../ui/files";
import { messageOf } from "../ui/toasts";
import { useLoad } from "../ui/useLoad";
import { FigureEditor, FigurePalette, GroundTools, Settings, type Stamp } from "./builderPanels";
import {
  liesOnEdges,
  painted,
  scenarioFile,
  sketch,
  withFigure,
  type Plan,
  type PlannedFigure,
} from "./plan";

const PANELS = { Figures: Users, Ground: MapIcon, Rules: SlidersHorizontal };
const CHECK_SETTLE_MS = 150;

interface BuilderProps {
  host: Host;
  ruleSets: RuleSet[];
  plan: Plan;
  onChange: (plan: Plan) => void;
  onDone: (source: ScenarioSource) => void;
  onBack: () => void;
}

export function Builder({ host, ruleSets, plan, onChange, onDone, onBack }: BuilderProps) {
  const [panel, setPanel] = useState<string>(plan.figures.length ? "Figures" : "Rules");
  const [stamp, setStamp] = useState<Stamp>({ side: "red", preset: 0 });
  /** The index of the terrain to paint. Any other number is the eraser. */
  const [brush, setBrush] = useState(0);
  const [selected, setSelected] = useState<string>();
  const file = useMemo(() => scenarioFile(plan), [plan]);
  const sides = new Set(plan.figures.map(({ side }) => side)).size;
  const checked = useLoad(
    () => (sides > 1 ? host.checkScenario({ file }) : undefined),
    [file],
    CHECK_SETTLE_MS,
  );
  const sound = checked.current ? checked.value : undefined;
  const view = useMemo(() => sound?.view ?? sketch(plan), [sound, plan]);
  const figure = plan.figures.find(({ id }) => id === selected);
  // One stroke of the brush paints several cells before the next render.
  const latest = useRef(plan);
  latest.current = plan;

  function edit(changes?: Partial<PlannedFigure>) {
    const figures = plan.figures.flatMap((each) =>
      each !== figure ? each : changes ? { ...each, ...changes } : [],
    );
    onChange({ ...plan, figures });
  }

  function paint({ cell, point }: Tap) {
    const across = acrossNearestEdge(geometryOf(plan.map), point);
    onChange((latest.current = painted(latest.current, plan.map.terrain[brush], cell, across)));
  }

  function place({ cell, figure: tapped }: Tap) {
    const there = tapped ?? plan.figures.find(({ at }) => sameCell(at, cell))?.id;
    const preset = plan.ruleSet.presets[stamp.preset] ?? plan.ruleSet.presets[0];
    setPanel("Figures");
    if (there) setSelected(there === selected ? undefined : there);
    else if (figure) edit({ at: cell });
    else if (preset) onChange(withFigure(plan, preset, stamp.side, cell));
  }

  const painting = panel === "Ground";
  const terrain = plan.map.terrain[brush];
  const status =
    sides < 2
      ? "Place figures for at least two sides."
      : checked.error
        ? messageOf(checked.error)
        : "Ready to play.";
  return (
    <div class="table builder">
      <header class="top">
        <IconButton icon={ArrowLeft} label="Back" onClick={onBack} />
        <div class="titles">
          <h1>{plan.title}</h1>
          <p class="caption">{plan.ruleSet.title}</p>
        </div>
        <IconButton
          icon={Download}
          label="Download the scenario"
          disabled={!plan.figures.length}
          onClick={() => download(new Blob([file]), plan.title, "toml")}
        />
        <Button kind="primary" disabled={!sound} onClick={() => onDone({ file })}>
          Seats <ArrowRight aria-hidden="true" />
        </Button>
      </header>
      <main class="stage">
        <p class={`banner ${sides < 2 ? "" : checked.error ? "offline" : "over"}`} role="status">
          {status}
        </p>
        <Board
          map={plan.map}
          view={view}
          label="The map"
          watch={() => false}
          selected={selected}
          onTap={painting ? paint : place}
          onPaint={painting && !(terrain && liesOnEdges(terrain)) ? paint : undefined}
        />
      </main>
      <aside class="side">
        <nav class="tabs" aria-label="Panels">
          {Object.entries(PANELS).map(([name, Icon]) => (
            <button key={name} aria-current={panel === name} onClick={() => setPanel(name)}>
              <Icon aria-hidden="true" />
              {name}
            </button>
          ))}
        </nav>
        <section class="panel stack" aria-label={panel}>
          {panel === "Rules" && <Settings ruleSets={ruleSets} plan={plan} onChange={onChange} />}
          {painting && (
            <GroundTools plan={plan} brush={brush} onBrush={setBrush} onChange={onChange} />
          )}
          {panel === "Figures" &&
            (figure ? (
              <FigureEditor
                plan={plan}
                figure={figure}
                onEdit={edit}
                onDone={() => setSelected(undefined)}
              />
            ) : (
              <FigurePalette plan={plan} stamp={stamp} onStamp={setStamp} onSelect={setSelected} />
            ))}
        </section>
      </aside>
    </div>
  );
}
