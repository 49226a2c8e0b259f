/** Holds what an update shows to its hashed body, as far as that can be done with no rules. */

import type { Body, ChapterParts, Event } from "./body.js";
import type { Line, Update } from "./gen/fraylog/v1/record_pb.js";

/** The kinds of event that each have one line, which must name the values of these keys in order. */
const NUMBERS = new Map([
  ["rolled", ["total", "needs"]],
  ["roll-changed", ["face", "total"]],
  ["noted", ["on"]],
  ["rewound", []],
  ["ruled", []],
  ["ended", []],
  ["failed", []],
  ["won", []],
  ["chapter-began", []],
]);
const QUOTED: Record<string, string> = { noted: "text", ruled: "why", rewound: "why" };

export const same = (shown: unknown, held: unknown) =>
  JSON.stringify(shown) === JSON.stringify(held);
const kindOf = (line: Line) => (line.roll ? "rolled" : line.kind);

/** An update that holds a record and nothing else, as an archive does, shows nothing false. */
export function storyProblem(body: Body, update: Partial<Update>): string | undefined {
  const headed = update.view !== undefined || !same(heading(update), heading({}));
  if (headed && !same(heading(update), trueHeading(body))) {
    return "is shown as another command than it holds";
  }
  if (!showsChapter(body, update)) return "is shown in another chapter than it leads to";
  return headed || update.lines?.length ? linesProblem(body, update) : undefined;
}

export function heading(update: Partial<Update>): unknown[] {
  const { seat = "", origin = "", kind = "", timeMs = 0, ruling = false } = update;
  const { rewoundTo, pinnedTo, revealedTo } = update;
  const begun = beginsChapter(update) ? chapterText(update.chapter) : undefined;
  return [seat, origin, kind, timeMs, rewoundTo, pinnedTo, ruling, revealedTo, begun];
}

/** Whether an update says that it is the first record of a chapter after the first. */
export function beginsChapter({ seq, chapter }: Partial<Update>): boolean {
  return Boolean(seq) && chapter?.firstSeq === seq;
}

function chapterText(chapter?: ChapterParts): string | undefined {
  return (
    chapter && JSON.stringify([chapter.number, chapter.title, chapter.about, chapter.firstSeq])
  );
}

function showsChapter(body: Body, { chapter, view, rewoundTo = -1 }: Partial<Update>): boolean {
  if (body.chapter) return !view || chapterText(view.chapter) === chapterText(body.chapter);
  return !chapter || chapter.firstSeq <= rewoundTo;
}

export function trueHeading({
  seat,
  origin,
  commandKind,
  timeMs,
  chapter,
  events: [first],
}: Body): unknown[] {
  const revealedTo = first?.event === "revealed" ? first.to : undefined;
  const rewoundTo = first?.event === "rewound" ? first.to : undefined;
  const pinnedTo = first?.event === "noted" ? first.on : undefined;
  return [
    seat,
    origin,
    commandKind,
    timeMs,
    rewoundTo,
    pinnedTo,
    first?.event === "ruled",
    revealedTo,
    chapterText(chapter),
  ];
}

function linesProblem(body: Body, { lines: all = [], view }: Partial<Update>): string | undefined {
  const events = body.events.filter(({ event }) => NUMBERS.has(event));
  const lines = all.filter((line) => NUMBERS.has(kindOf(line)));
  const sources = body.dice.map(({ source }) => source);
  for (const [index, event] of events.entries()) {
    const line = lines[index];
    if (!line || kindOf(line) !== event.event) return "is told without one of its events";
    // A caller may give only the faces of a line.
    const { text = "" } = line as Partial<Line>;
    if (event.event === "rolled" && !showsRoll(line, event, sources)) {
      return "is shown with another roll than it holds";
    }
    const words = beforeQuotation(text, event[QUOTED[event.event] ?? ""], body.seat);
    if (words === undefined) return "is told with other words than it holds";
    if (!namesNumbers(words, event)) return "is told with other numbers than it holds";
    if (event.event === "ended" || event.event === "won") {
      const winner = typeof event.winner === "string" ? event.winner : undefined;
      const inView =
        event.event === "won" || !view || (view.result && view.result.winner === winner);
      if (!inView || !words.includes(winner ?? "")) return "is shown with another winner";
    }
    if (event.event === "chapter-began" && !namesChapter(words, body.chapter)) {
      return "is told with another chapter than it holds";
    }
  }
  return lines.length > events.length ? "is told with an event that it does not hold" : undefined;
}

/** It takes its own dice from the front of `sources`. */
function showsRoll({ roll: shown, rule }: Line, event: Event, sources: string[]): boolean {
  const own = sources.splice(0, (event.faces as number[]).length);
  if (!event.roll) return true;
  if (!shown) return false;
  const { modifiers = [], sides = 6, ...roll } = event.roll as Record<string, unknown>;
  return (
    same([shown.figure, shown.style, shown.base], [roll.figure, roll.style, roll.base]) &&
    same([rule, shown.rule], [roll.rule, roll.rule]) &&
    same([shown.dice, shown.sides], [own.length, sides]) &&
    same([shown.faces, shown.sources], [event.faces, own]) &&
    same([shown.needs, shown.total, shown.success], [event.needs, event.total, event.success]) &&
    same(
      shown.modifiers.map(({ rule, value, on }) => [rule, value, on]),
      (modifiers as Event[]).map(({ rule, value, on = "needs" }) => [rule, value, on]),
    )
  );
}

/** A line up to the user's words that end it, or undefined if it quotes any others. */
function beforeQuotation(text: string, quoted: unknown, seat: string): string | undefined {
  if (typeof quoted !== "string" || !quoted) return text;
  const words = text.slice(0, -`"${quoted}"`.length);
  return text === `${words}"${quoted}"` && !words.replaceAll(seat, "").includes('"')
    ? words
    : undefined;
}

function namesChapter(words: string, chapter?: ChapterParts): boolean {
  const [before = "", ...after] = words.split(`"${chapter?.title ?? ""}"`);
  return after.length > 0 && same(numbersIn(before), [chapter?.number]);
}

function numbersIn(words: string): number[] {
  return (words.match(/-?[0-9]+/g) ?? []).map(Number);
}

function namesNumbers(words: string, event: Event): boolean {
  const told = numbersIn(words);
  const held = (NUMBERS.get(event.event) ?? []).flatMap((key) => event[key] ?? []);
  let from = 0;
  return held.every((number) => (from = told.indexOf(number as number, from) + 1) > 0);
}
