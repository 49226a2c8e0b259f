/** The control for each type of blank. */

import { BlankType, type Blank, type Option, type Value } from "fraylog-client";
import { Footprints, Navigation2 } from "lucide-preact";
import { Button, Field, Menu, Notice, Picker, TextInput } from "../ui/controls";
import { Stepper } from "../ui/Stepper";
import type { Draft, Step } from "./draft";
import { Duration, isDuration } from "./Duration";
import { Faces } from "./Faces";
import { cellsOf, integerOf, optionFor, textOf } from "./values";

interface InputProps {
  draft: Draft;
  blank: Blank;
  value?: Value;
}

const LINES_OF_A_LONG_TEXT = 5;
const COMPASS = [
  "north",
  "north-east",
  "east",
  "south-east",
  "south",
  "south-west",
  "west",
  "north-west",
];

export function BlankInput({ draft, step: { blank, value } }: { draft: Draft; step: Step }) {
  if (isDuration(blank)) return <Duration {...{ draft, blank, value }} />;
  const Input = INPUTS[blank.type] ?? Choice;
  const cautions = blank.type === BlankType.CHOICE && optionFor(blank.options, value)?.cautions;
  return (
    <Field label={blank.label}>
      <Input draft={draft} blank={blank} value={value} />
      {cautions && cautions.map(({ text }, index) => <Notice key={index}>{text}</Notice>)}
      {blank.partial && (
        <p class="faint">
          Only some of the choices are shown.
          {blank.type === BlankType.PATH &&
            " For another, pick one near it and go on step by step."}
        </p>
      )}
    </Field>
  );
}

function choosing({ draft, blank, value }: InputProps) {
  const { label, options } = blank;
  const picked = optionFor(options, value);
  return {
    label,
    choices: options.map(({ label, detail }) => (detail ? `${label} (${detail})` : label)),
    groups: options.map(({ group }) => group),
    picked: picked ? options.indexOf(picked) : -1,
    onPick: (index: number) => {
      const chosen = options[index]?.value;
      if (chosen) draft.pick(blank, chosen);
    },
  };
}

function Choice(props: InputProps) {
  function point(index: number) {
    const cells = cellsOf(props.blank.options[index]?.value);
    props.draft.pointedAt.value = cells.length ? cells : undefined;
  }
  return <Picker {...choosing(props)} onPoint={point} />;
}

function Amount({ draft, blank, value }: InputProps) {
  const picked = draft.picks.value[blank.name];
  const stray = picked && integerOf(picked) === undefined ? textOf(picked) : undefined;
  const { minimum, maximum } = blank;
  const range =
    minimum === undefined || maximum === undefined ? "" : ` from ${minimum} to ${maximum}`;
  return (
    <>
      <Stepper
        label={blank.label}
        value={integerOf(picked ?? value)}
        least={minimum}
        most={maximum}
        stray={stray}
        onChange={(number) => draft.pick(blank, number)}
        onStray={(typed) => draft.pick(blank, typed)}
      />
      {stray !== undefined && <Notice kind="error">Enter a whole number{range}.</Notice>}
    </>
  );
}

function Words(props: InputProps) {
  const { draft, blank } = props;
  const value = draft.picks.value[blank.name] ?? props.value;
  const choice = choosing({ draft, blank, value });
  function append(index: number) {
    const names = [textOf(value).trim(), textOf(blank.options[index]?.value)];
    draft.pick(blank, names.filter(Boolean).join(", "));
  }
  return (
    <>
      <TextInput
        label={blank.label}
        value={textOf(value)}
        lines={blank.multiline ? LINES_OF_A_LONG_TEXT : 1}
        onInput={(text) => draft.pick(blank, text)}
      />
      {blank.options.length > 0 && (
        <Picker
          {...choice}
          {...(blank.several && { picked: -1, onPick: append })}
          label="Suggestions"
        />
      )}
    </>
  );
}

function Place(props: InputProps) {
  const { draft, blank, value } = props;
  const end = cellsOf(value).at(-1);
  const tracing = draft.tracing.value;
  const hint = tracing ? "Tap each step in turn" : end ? `At ${end.x}, ${end.y}` : "Tap the map";
  function toggleTracing() {
    draft.tracing.value = !tracing;
    if (!tracing && !blank.partial) draft.unpick(blank);
  }
  return (
    <div class="place">
      {blank.options.length && !tracing ? (
        <Menu {...choosing(props)} hint={hint} />
      ) : (
        <p class="hint">{hint}</p>
      )}
      {blank.type === BlankType.PATH && (
        <Button kind="chip" icon={Footprints} pressed={tracing} onClick={toggleTracing}>
          Step by step
        </Button>
      )}
    </div>
  );
}

function Facing(props: InputProps) {
  const { picked, onPick } = choosing(props);
  return <Compass options={props.blank.options} picked={picked} onPick={onPick} />;
}

export function Compass({
  options,
  picked,
  onPick,
}: {
  options: Option[];
  picked: number;
  onPick: (index: number) => void;
}) {
  return (
    <div class="row compass">
      {options.map(({ heading = 0 }, index) => (
        <Button
          key={index}
          kind="icon"
          label={`Face ${COMPASS[Math.round(heading / 45) % COMPASS.length] ?? ""}`}
          pressed={index === picked}
          onClick={() => onPick(index)}
        >
          <Navigation2 aria-hidden="true" style={{ rotate: `${heading}deg` }} />
        </Button>
      ))}
    </div>
  );
}

const INPUTS: Partial<Record<BlankType, typeof Choice>> = {
  [BlankType.NUMBER]: Amount,
  [BlankType.TEXT]: Words,
  [BlankType.CELL]: Place,
  [BlankType.PATH]: Place,
  [BlankType.FACING]: Facing,
  [BlankType.FACES]: Faces,
};
