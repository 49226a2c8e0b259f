/** How a draft shows on the map, and what a tap on the map does to it. */

import { BlankType, type View } from "fraylog-client";
import type { Tap } from "../board/Board";
import { sameCell } from "../board/geometry";
import type { Marks } from "../board/Marks";
import type { Draft, Step } from "./draft";
import { cellOf, cellsOf, itemsOf, optionFor, textOf } from "./values";

const isPlace = ({ blank }: Step) => blank.type === BlankType.PATH || blank.type === BlankType.CELL;

/** The blank that takes a cell and the one that takes a figure: the latest of each kind. */
function mapSteps(draft: Draft) {
  const steps = draft.state.value?.steps ?? [];
  return {
    steps,
    place: steps.findLast(isPlace),
    target: steps.findLast(({ blank }) => blank.type === BlankType.FIGURE),
  };
}

export function marksOf(draft: Draft, view: View): Marks {
  const { steps, place, target } = mapSteps(draft);
  const state = draft.state.value;
  const owner = view.decisions.find(({ id }) => id === draft.base.decisionId)?.owner;
  // A chosen word, such as a kind of creature, may happen to be some figure's id.
  const isWord = ({ blank, value }: Step) =>
    blank.type === BlankType.CHOICE && value?.kind.case === "text";
  const words = steps.filter(isWord).map(({ blank }) => blank.name);
  const named = Object.entries(state?.command.args ?? {}).flatMap(([name, value]) =>
    words.includes(name) ? [] : textOf(value),
  );
  const walks = place?.blank.type === BlankType.PATH;
  const area = draft.pointedAt.value ?? state?.preview?.area ?? [];
  const given = Object.values(draft.base.args).some((value) =>
    itemsOf(value).some((each) => cellsOf(each).length),
  );
  const mover = view.tokens.find(({ id }) => (walks || given) && id === owner);
  const cells = place ? cellsOf(place.value) : Object.values(draft.base.args).flatMap(cellsOf);
  const facing = steps.find(({ blank }) => blank.type === BlankType.FACING);
  const heading = optionFor(facing?.blank.options ?? [], facing?.value)?.heading ?? mover?.heading;
  const route = [...(mover?.cells.slice(0, 1) ?? []), ...cells];
  const moves = cells.length > 0 || heading !== mover?.heading;
  return {
    choices: place?.blank.options.flatMap((option) => {
      const cell = cellOf(option);
      return cell ? [{ cell, risky: option.cautions.length > 0 }] : [];
    }),
    targets:
      target && !target.value ? target.blank.options.map(({ value }) => textOf(value)) : named,
    // Cells that were given along with an area are that area, and no way to walk.
    route: cells.length && (place || !area.length) ? route : undefined,
    area: area.length ? area : undefined,
    dangers: state?.preview?.cautions.flatMap(({ cell }) => cell ?? []),
    ghost: mover && walks && moves ? { ...mover, cells: route.slice(-1), heading } : undefined,
  };
}

/** Fill in a blank from a tap. False if the tap means nothing to this draft. */
export function pickOnMap(draft: Draft, { cell, figure }: Tap): boolean {
  const { place, target } = mapSteps(draft);
  const pickFigure = () => {
    const option = target?.blank.options.find(({ value }) => textOf(value) === figure);
    if (target && option?.value) draft.pick(target.blank, option.value);
    return Boolean(option);
  };
  const pickPlace = () => {
    if (!place) return false;
    const { blank } = place;
    const offered = blank.options.find((option) => sameCell(cellOf(option), cell))?.value;
    const free = blank.type === BlankType.CELL && !blank.options.length ? cell : undefined;
    const value = draft.tracing.peek()
      ? traced(cellsOf(draft.picks.peek()[blank.name]), cell)
      : (offered ?? free);
    if (Array.isArray(value) && !value.length) draft.unpick(blank);
    else if (value) draft.pick(blank, value);
    return Boolean(value);
  };
  return target?.value ? pickPlace() || pickFigure() : pickFigure() || pickPlace();
}

/** A path with one more cell, or cut back to before a cell that it already has. */
function traced(path: Tap["cell"][], cell: Tap["cell"]): Tap["cell"][] {
  const again = path.findIndex((each) => sameCell(each, cell));
  return again < 0 ? [...path, cell] : path.slice(0, again);
}
