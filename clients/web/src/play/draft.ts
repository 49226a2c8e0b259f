/** A command in the making: an offer whose blanks are filled in through Preview. */

import { signal } from "@preact/signals";
import {
  BlankType,
  toValue,
  withArgs,
  type Blank,
  type Command,
  type Plain,
  type PreviewResponse,
  type Value,
} from "fraylog-client";
import { commandKey, itemsOf, optionFor, textOf } from "./values";

export type Previewer = (command: Command) => Promise<PreviewResponse>;

/** A blank that has come up. Only the last can be without a value. */
export interface Step {
  blank: Blank;
  value?: Value;
}

export interface DraftState {
  steps: Step[];
  command: Command;
  /** What the server says of `command`. */
  preview?: PreviewResponse;
  /** True when `command` may be given. */
  ready: boolean;
  error?: unknown;
}

interface DraftOptions {
  /** Values to start from, by blank. */
  picks?: Record<string, Value>;
  /** A last blank that is not asked, and is left out of the command. */
  skip?: string;
}

const TYPING_MS = 200;

/** Remembers what the server said of each command, for as long as the board stays the same. */
export function remembering(preview: Previewer): Previewer {
  const answers = new Map<string, Promise<PreviewResponse>>();
  return (command) => {
    const key = command.decisionId + commandKey(command);
    const answer = answers.get(key) ?? preview(command);
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
    return answer;
  };
}

export class Draft {
  readonly state = signal<DraftState>();
  /** What the person has chosen. Any other blank takes its natural value, if it has one. */
  readonly picks;
  /** True while the person lays a path cell by cell. */
  readonly tracing = signal(false);
  /** The state once the latest pick has been previewed. */
  settled: Promise<DraftState>;

  constructor(
    readonly label: string,
    readonly base: Command,
    private readonly preview: Previewer,
    private readonly options: DraftOptions = {},
  ) {
    this.picks = signal(options.picks ?? {});
    this.settled = this.refresh();
  }

  pick(blank: Blank, value: Plain | Value): void {
    this.picks.value = { ...this.picks.peek(), [blank.name]: toValue(value) };
    void this.refresh(blank.type === BlankType.TEXT ? TYPING_MS : 0);
  }

  unpick(blank: Blank): void {
    const others = Object.entries(this.picks.peek()).filter(([name]) => name !== blank.name);
    this.picks.value = Object.fromEntries(others);
    void this.refresh();
  }

  refresh(delayMs = 0): Promise<DraftState> {
    const settled: Promise<DraftState> = new Promise((resolve) => setTimeout(resolve, delayMs))
      .then(() => (this.settled === settled ? this.fill() : this.settled))
      .then((state) => (this.settled === settled ? (this.state.value = state) : this.settled));
    return (this.settled = settled);
  }

  private async fill(): Promise<DraftState> {
    const steps: Step[] = [];
    let command = this.base;
    try {
      for (;;) {
        const preview = await this.preview(command);
        const { blank, ready } = preview;
        if (!blank || blank.name === this.options.skip)
          return { steps, command, preview, ready: true };
        const value = valueFor(blank, this.picks.peek()[blank.name]);
        steps.push({ blank, value });
        if (!value) return { steps, command, preview, ready };
        command = withArgs(command, { [blank.name]: value });
      }
    } catch (error) {
      return { steps, command, ready: false, error };
    }
  }
}

function valueFor(blank: Blank, picked?: Value): Value | undefined {
  const { type, options, suggested } = blank;
  const natural = suggested?.kind.case ? suggested : undefined;
  if (type === BlankType.FACES) return itemsOf(picked).length === blank.count ? picked : undefined;
  if (type === BlankType.TEXT) {
    const value = picked ?? natural ?? options[0]?.value;
    return textOf(value).trim() ? value : undefined;
  }
  // An earlier blank may have changed since the pick, and with it the options.
  const stands = type === BlankType.PATH || !options.length || optionFor(options, picked);
  return (
    (stands ? picked : undefined) ??
    natural ??
    (options.length === 1 ? options[0]?.value : undefined)
  );
}
