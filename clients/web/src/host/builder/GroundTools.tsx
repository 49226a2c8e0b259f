/** The brushes, the map's shape and size, and its picture. */

import { Grid, type Map as GroundMap, type Terrain } from "fraylog-client";
import { Eraser, FileUp, Hand, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { geometryOf } from "../../board/geometry";
import { Swatch } from "../../board/Ground";
import { Button, Field, Notice, Picker, Switch } from "../../ui/controls";
import { capitalized, counted } from "../../ui/lists";
import { Stepper } from "../../ui/Stepper";
import { FileButton } from "../fileInputs";
import { countBeyondTheRim, DOOR_FLAGS, liesOnEdges } from "../plan/ground";
import { measuresOf, mostOf } from "../plan/ground";
import { withValue } from "../plan/keys";
import { isBarrier, isDarkness, withTerrain } from "../plan/painting";
import { withShape } from "../plan/reshaping";
import { setValue, typeValue, type Editing } from "./editing";
import { ChoosePicture, PictureTools } from "./PictureTools";
import { TOOLS, type Brush } from "./strokes";
import type { Files } from "./useFiles";

const LEAST_SIZE = 2;

interface GroundProps {
  editing: Editing;
  map: GroundMap;
  files: Files;
  brush: Brush;
  onBrush: (brush: Brush) => void;
}

export function GroundTools(props: GroundProps) {
  const { editing, map, files, brush, onBrush } = props;
  const lining = brush.name === TOOLS.picture;
  return (
    <>
      <div class="row">
        <FileButton icon={FileUp} onFiles={([file]) => files.importMap(file)}>
          Import a map
        </FileButton>
        {!map.picture && <ChoosePicture files={files}>Add a picture</ChoosePicture>}
      </div>
      <Brushes {...props} />
      <Size editing={editing} map={map} />
      {map.picture && (
        <PictureTools
          {...{ editing, map, files, lining }}
          onLining={(on) => onBrush({ ...brush, name: on ? TOOLS.picture : TOOLS.pan })}
        />
      )}
    </>
  );
}

function Brushes({ editing, map, brush, onBrush }: GroundProps) {
  const chip = (name: string, label: ComponentChildren, icon?: LucideIcon) => (
    <Button
      key={name}
      kind="chip"
      icon={icon}
      pressed={name === brush.name}
      onClick={() => onBrush({ ...brush, name })}
    >
      {label}
    </Button>
  );
  const swatched = ({ key, label, look }: Pick<Terrain, "key" | "label" | "look">) =>
    chip(key, [<Swatch key={look} look={look} door={brush.door} />, ` ${label}`]);
  const onEdges = map.terrain
    .filter(liesOnEdges)
    .sort((a, b) => Number(isBarrier(b)) - Number(isBarrier(a)));
  const darkness = map.terrain.find((each) => isDarkness(each) && each.key === brush.name);
  const darkenAll = (kind: Terrain) =>
    editing.change((now) =>
      withValue(now, ["map"], withTerrain(now.map, map, geometryOf(map).cells(), kind)),
    );
  return (
    <>
      <Field label="Drag along the grid's lines, or tap one">
        <div class="row">
          {onEdges.map(swatched)}
          {swatched({ key: TOOLS.door, label: "Door", look: "door" })}
          {chip(TOOLS.eraseEdges, "Erase lines", Eraser)}
        </div>
        {brush.name === TOOLS.door && (
          <div class="row door-flags">
            {DOOR_FLAGS.map((flag) => (
              <Switch
                key={flag}
                on={brush.door[flag]}
                onChange={(on) => onBrush({ ...brush, door: { ...brush.door, [flag]: on } })}
              >
                {capitalized(flag)}
              </Switch>
            ))}
            <span class="faint small">Tap a door to make it so.</span>
          </div>
        )}
      </Field>
      <Field label="Drag over cells, or tap one">
        <div class="row">
          {map.terrain.filter((each) => !liesOnEdges(each)).map(swatched)}
          {chip(TOOLS.eraseCells, "Erase cells", Eraser)}
          {chip(TOOLS.pan, "Move the view", Hand)}
        </div>
        {brush.name === "start" && (
          <p class="faint small">
            When this is a table's next fight, the party comes in on these cells, in the order that
            they are painted, and then on those nearby.
          </p>
        )}
        {darkness && (
          <div class="row">
            <Button kind="quiet" onClick={() => darkenAll(darkness)}>
              Darken the whole map
            </Button>
            <Button
              kind="quiet"
              onClick={() => setValue(editing, ["map", darkness.key], undefined)}
            >
              Light it all
            </Button>
          </div>
        )}
      </Field>
    </>
  );
}

function Size({ editing, map }: Pick<GroundProps, "editing" | "map">) {
  const { plan, ruleSet, change } = editing;
  const beyond = countBeyondTheRim(plan.map, map);
  return (
    <>
      {map.grid === Grid.HEX && (
        <Field label="Map shape">
          <Picker
            label="Map shape"
            choices={["Hexagon", "Rectangle"]}
            picked={map.width ? 1 : 0}
            onPick={(index) => change((now) => withShape(now, ruleSet, index === 0))}
          />
        </Field>
      )}
      <div class="row">
        {measuresOf(plan.map, ruleSet).map((measure) => (
          <Field key={measure} label={`Map ${measure}`}>
            <Stepper
              label={`Map ${measure}`}
              least={LEAST_SIZE}
              most={mostOf(measure, map)}
              value={map[measure]}
              onChange={(size) => typeValue(editing, ["map", measure], size)}
            />
          </Field>
        ))}
      </div>
      {beyond > 0 && (
        <Notice>
          Off the map: {counted(beyond, "piece")} of terrain. A larger map brings that back.
        </Notice>
      )}
    </>
  );
}
