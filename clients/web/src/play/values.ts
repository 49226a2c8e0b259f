/** Reading the values of commands. */

import {
  BlankType,
  fromValue,
  type Cell,
  type Command,
  type Offer,
  type Option,
  type Value,
} from "fraylog-client";

/** The same for equal values, and for a figure whether it is given as a figure or as text. */
export const valueKey = (value?: Value): string =>
  JSON.stringify((value && fromValue(value)) ?? null);

export const commandKey = ({ kind, args }: Command): string =>
  JSON.stringify([
    kind,
    Object.entries(args)
      .map(([name, value]) => [name, valueKey(value)])
      .sort(),
  ]);

/** The same for an offer that a later record has left as it was. */
export const offerKey = ({ label, command }: Pick<Offer, "label" | "command">): string =>
  JSON.stringify([label, command?.decisionId, command && commandKey(command)]);

export const optionFor = (options: Option[], value?: Value): Option | undefined =>
  value && options.find((option) => valueKey(option.value) === valueKey(value));

export const textOf = (value?: Value): string =>
  value?.kind.case === "text" || value?.kind.case === "figure" ? value.kind.value : "";

export const integerOf = (value?: Value): number | undefined =>
  value?.kind.case === "integer" ? value.kind.value : undefined;

export const itemsOf = (value?: Value): Value[] =>
  value?.kind.case === "list" ? value.kind.value.values : [];

/** A cell, or the cells of a path. */
export const cellsOf = (value?: Value): Cell[] =>
  value?.kind.case === "cell" ? [value.kind.value] : itemsOf(value).flatMap(cellsOf);

/** Where on the map to tap for an option. */
export const cellOf = (option: Option): Cell | undefined =>
  option.cell ?? cellsOf(option.value).at(-1);

export const moveAmong = (offers?: Offer[]): Offer | undefined =>
  offers?.find(({ blanks }) => blanks[0]?.type === BlankType.PATH);

export const asksForDice = (offers?: Offer[]): boolean =>
  offers?.[0]?.blanks[0]?.type === BlankType.FACES;

export function moveKey(offers?: Offer[]): string | undefined {
  const move = moveAmong(offers);
  return move && offerKey(move);
}
