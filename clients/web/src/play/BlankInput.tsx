/** The control for each type of blank. */

import { BlankType, type Blank, type Option, type Value } from "fraylog-client";
import { Delete, Footprints, Navigation2 } from "lucide-preact";
import { Button, Field, IconButton, Menu, Picker, Stepper, TextInput } from "../ui/controls";
import type { Draft, Step } from "./draft";
import { Die } from "./Rolls";
import { cellsOf, integerOf, itemsOf, optionFor, textOf } from "./values";

interface InputProps {
  draft: Draft;
  blank: Blank;
  value?: Value;
}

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
  const Input = INPUTS[blank.type] ?? Choice;
  return (
    <Field label={blank.label}>
      <Input draft={draft} blank={blank} value={value} />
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
    choices: options.map((option) => option.label),
    picked: picked ? options.indexOf(picked) : -1,
    onPick: (index: number) => {
      const chosen = options[index]?.value;
      if (chosen) draft.pick(blank, chosen);
    },
  };
}

function Choice(props: InputProps) {
  return <Picker {...choosing(props)} />;
}

function Amount({ draft, blank, value }: InputProps) {
  return (
    <Stepper
      label={blank.label}
      value={integerOf(draft.picks.value[blank.name] ?? value)}
      least={blank.minimum}
      most={blank.maximum}
      onChange={(number) => draft.pick(blank, number)}
    />
  );
}

function Words(props: InputProps) {
  const { draft, blank } = props;
  const value = draft.picks.value[blank.name] ?? props.value;
  return (
    <>
      <TextInput
        label={blank.label}
        value={textOf(value)}
        onInput={(text) => draft.pick(blank, text)}
      />
      {blank.options.length > 0 && (
        <Picker {...choosing({ draft, blank, value })} label="Suggestions" />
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

function Faces({ draft, blank }: InputProps) {
  const { count, minimum = 1, maximum: sides = 6 } = blank;
  const entered = itemsOf(draft.picks.value[blank.name]).flatMap((item) => integerOf(item) ?? []);
  return (
    <>
      <div class="row entered">
        {Array.from({ length: count }, (_, index) => (
          <Die
            key={index}
            face={entered[index] ?? 0}
            sides={sides}
            source={index < entered.length ? "entered" : "empty"}
          />
        ))}
        <IconButton
          icon={Delete}
          label="Remove the last die"
          disabled={!entered.length}
          onClick={() => draft.pick(blank, entered.slice(0, -1))}
        />
      </div>
      <div class="row keypad">
        {Array.from({ length: sides - minimum + 1 }, (_, index) => minimum + index).map((face) => (
          <Button
            key={face}
            kind="icon"
            label={`Add a ${face}`}
            disabled={entered.length >= count}
            onClick={() => draft.pick(blank, [...entered, face])}
          >
            <Die face={face} sides={sides} />
          </Button>
        ))}
      </div>
    </>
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
