/** The panels of the set-up form. */

import {
  fromValue,
  Grid,
  toValue,
  type RuleSet,
  type TableOption,
  type Value,
} from "fraylog-client";
import { Eraser, Trash2 } from "lucide-preact";
import { Swatch } from "../board/Ground";
import { Emblem, SIDE_COLORS, sideLooks } from "../board/sides";
import { Compass } from "../play/BlankInput";
import { valueKey } from "../play/values";
import { Button, Field, Picker, Stepper, Switch, TextInput } from "../ui/controls";
import { liesOnEdges, newPlan, resized, sketch, type Plan, type PlannedFigure } from "./plan";

/** What a tap on an empty cell adds. */
export interface Stamp {
  side: string;
  preset: number;
}

interface PlanProps {
  plan: Plan;
  onChange: (plan: Plan) => void;
}

const SIDES = SIDE_COLORS.slice(0, 4);
const SIZE = { least: 2, most: 60 };

export function Settings({ ruleSets, plan, onChange }: PlanProps & { ruleSets: RuleSet[] }) {
  function changeRules(index: number) {
    const ruleSet = ruleSets[index];
    if (!ruleSet || ruleSet === plan.ruleSet) return;
    if (plan.figures.length && !confirm("Other rules need other figures. Clear the map?")) return;
    onChange(newPlan(ruleSet, plan.title));
  }
  return (
    <>
      <Field label="Title">
        <TextInput
          label="Title"
          value={plan.title}
          onInput={(title) => onChange({ ...plan, title })}
        />
      </Field>
      <Field label="Rules">
        <Picker
          label="Rules"
          choices={ruleSets.map(({ title }) => title)}
          picked={ruleSets.indexOf(plan.ruleSet)}
          onPick={changeRules}
        />
      </Field>
      <h3>Options</h3>
      {plan.ruleSet.options.map((option) => (
        <OptionInput
          key={option.name}
          option={option}
          value={plan.options[option.name] ?? option.choices[0]}
          onPick={(value) =>
            onChange({ ...plan, options: { ...plan.options, [option.name]: value } })
          }
        />
      ))}
    </>
  );
}

function OptionInput({
  option,
  value,
  onPick,
}: {
  option: TableOption;
  value?: Value;
  onPick: (value: Value) => void;
}) {
  const { text, name, choices } = option;
  if (value?.kind.case === "flag") {
    return (
      <Switch on={value.kind.value} onChange={(on) => onPick(toValue(on))}>
        {text}
      </Switch>
    );
  }
  return (
    <Field label={text}>
      <Picker
        label={name}
        choices={choices.map((choice) => JSON.stringify(fromValue(choice)).replaceAll('"', ""))}
        picked={choices.map(valueKey).indexOf(valueKey(value))}
        onPick={(index) => choices[index] && onPick(choices[index])}
      />
    </Field>
  );
}

export function GroundTools({
  plan,
  brush,
  onBrush,
  onChange,
}: PlanProps & { brush: number; onBrush: (brush: number) => void }) {
  const { map } = plan;
  const terrain = map.terrain[brush];
  const measures = map.grid === Grid.HEX ? (["radius"] as const) : (["width", "height"] as const);
  return (
    <>
      <Field
        label={
          terrain && liesOnEdges(terrain)
            ? "Tap near a line of the grid to build on it"
            : "Tap or drag on the map to paint"
        }
      >
        <div class="row">
          {map.terrain.map(({ key, label, look }, index) => (
            <Button key={key} kind="chip" pressed={index === brush} onClick={() => onBrush(index)}>
              <Swatch look={look} /> {label}
            </Button>
          ))}
          <Button kind="chip" icon={Eraser} pressed={!terrain} onClick={() => onBrush(-1)}>
            Erase
          </Button>
        </div>
      </Field>
      <div class="row">
        {measures.map((measure) => (
          <Field key={measure} label={`Map ${measure}`}>
            <Stepper
              label={`Map ${measure}`}
              {...SIZE}
              value={map[measure]}
              onChange={(size) => onChange(resized(plan, { [measure]: size }))}
            />
          </Field>
        ))}
      </div>
    </>
  );
}

function SidePicker({
  plan,
  side,
  onPick,
}: {
  plan: Plan;
  side: string;
  onPick: (side: string) => void;
}) {
  const look = sideLooks(sketch(plan));
  return (
    <Field label="Side">
      <div class="row">
        {SIDES.map((each) => (
          <Button key={each} kind="chip" pressed={each === side} onClick={() => onPick(each)}>
            <Emblem look={look(each)} /> {each}
          </Button>
        ))}
      </div>
    </Field>
  );
}

interface PaletteProps {
  plan: Plan;
  stamp: Stamp;
  onStamp: (stamp: Stamp) => void;
  onSelect: (id: string) => void;
}

export function FigurePalette({ plan, stamp, onStamp, onSelect }: PaletteProps) {
  return (
    <>
      <SidePicker plan={plan} side={stamp.side} onPick={(side) => onStamp({ ...stamp, side })} />
      <Field label="Pick a figure, then tap the map to add it">
        {plan.ruleSet.presets.map(({ label, summary }, preset) => (
          <Button
            key={label}
            kind="offer preset"
            pressed={preset === stamp.preset}
            onClick={() => onStamp({ ...stamp, preset })}
          >
            <strong>{label}</strong> <span class="small">{summary}</span>
          </Button>
        ))}
      </Field>
      {plan.figures.length > 0 && (
        <Field label="Rename, move or remove">
          <Picker
            label="Figure"
            choices={plan.figures.map(({ name }) => name)}
            picked={-1}
            onPick={(index) => plan.figures[index] && onSelect(plan.figures[index].id)}
          />
        </Field>
      )}
    </>
  );
}

interface EditorProps {
  plan: Plan;
  figure: PlannedFigure;
  /** With no changes, the figure is removed. */
  onEdit: (changes?: Partial<PlannedFigure>) => void;
  onDone: () => void;
}

export function FigureEditor({ plan, figure, onEdit, onDone }: EditorProps) {
  const { facings } = plan.ruleSet;
  function remove() {
    onEdit();
    onDone();
  }
  return (
    <>
      <Field label="Name">
        <TextInput label="Name" value={figure.name} onInput={(name) => onEdit({ name })} />
      </Field>
      <SidePicker plan={plan} side={figure.side} onPick={(side) => onEdit({ side })} />
      {figure.facing && (
        <Field label="Facing">
          <Compass
            options={facings}
            picked={facings.indexOf(figure.facing)}
            onPick={(index) => onEdit({ facing: facings[index] })}
          />
        </Field>
      )}
      <p class="faint">{figure.preset.summary}. Tap the map to move it.</p>
      <footer>
        <Button icon={Trash2} onClick={remove}>
          Remove
        </Button>
        <Button kind="primary" onClick={onDone}>
          Done
        </Button>
      </footer>
    </>
  );
}
