/** Shows records one at a time, so that a bot's burst of them can be followed by eye. */

import { signal } from "@preact/signals";
import type { View } from "fraylog-client";
import { hasDice, type Fight } from "./fight";
import type { Entry } from "./log";

const ROLL_MS = 1100;
const STEP_MS = 380;
/** With more records waiting than this, each is shown for less long. */
const UNHURRIED = 4;

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export const dwellMs = (entry: Entry): number =>
  hasDice(entry) ? ROLL_MS : entry.lines.length ? STEP_MS : 0;

export class Playback {
  /** True while records wait their turn: the decisions on show are then already closed. */
  readonly behind = signal(false);
  private readonly waiting: { entry: Entry; view: View }[] = [];
  private resting = false;

  constructor(private readonly fight: Fight) {}

  add(entry: Entry, view: View): void {
    this.waiting.push({ entry, view });
    if (this.resting) this.behind.value = true;
    else this.next();
  }

  private next(): void {
    const step = this.waiting.shift();
    this.resting = false;
    if (!step) return;
    this.fight.show(step.entry.seq, step.view);
    this.behind.value = this.waiting.length > 0;
    this.resting = true;
    const hurry = Math.min(1, UNHURRIED / (this.waiting.length + 1));
    if (stillness.matches || document.hidden) this.next();
    else setTimeout(() => this.next(), dwellMs(step.entry) * hurry);
  }
}
