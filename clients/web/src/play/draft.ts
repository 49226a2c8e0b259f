/** A command in the making: an offer whose blanks are filled in through Preview. */

import { computed, signal } from "@preact/signals";
import {
  BlankType,
  newCommandId,
  toValue,
  withArgs,
  type Blank,
  type Cell,
  type Command,
  type Plain,
  type PreviewResponse,
  type Value,
} from "fraylog-client";
import { commandKey, integerOf, itemsOf, optionFor, textOf } from "./values";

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

/** What a move is made for, to be opened at the figure's next decision. */
export interface FollowUp {
  label: string;
  command: Command;
}

export interface DraftOptions {
  /** The id that it will be given under, however often it is confirmed. */
  id?: string;
  followUp?: FollowUp;
  /** Values to start from, by blank. */
  picks?: Record<string, Value>;
  /** A last blank that is not asked, and is left out of the command. */
  skip?: string;
}

export type SavedDraft = DraftOptions & { label: string; base: Command };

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
  readonly id;
  /** All that it takes to make this draft again. */
  readonly saved = computed((): SavedDraft => {
    const { label, base, options, id, picks } = this;
    return { ...options, label, base, id: id.value, picks: picks.value };
  });
  /** True while the person lays a path cell by cell. */
  readonly tracing = signal(false);
  /** The cells of the option that the pointer or the keyboard is on, before it is picked. */
  readonly pointedAt = signal<Cell[]>();
  /** The state once the latest pick has been previewed. */
  settled: Promise<DraftState>;

  constructor(
    readonly label: string,
    readonly base: Command,
    private readonly preview: Previewer,
    readonly options: DraftOptions = {},
  ) {
    this.picks = signal(options.picks ?? {});
    this.id = signal(options.id ?? newCommandId());
    this.settled = this.refresh();
  }

  static from({ label, base, ...options }: SavedDraft, preview: Previewer): Draft {
    return new Draft(label, base, preview, options);
  }

  pick(blank: Blank, value: Plain | Value): void {
    this.pointedAt.value = undefined;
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
        for (const each of [blank, ...preview.furtherBlanks]) {
          const value = valueFor(each, this.picks.peek()[each.name]);
          steps.push({ blank: each, value });
          // The command may be legal without it, but nobody should confirm what they cannot see.
          const skipped = each.optional && !this.picks.peek()[each.name];
          if (!value) return { steps, command, preview, ready: ready && skipped };
          command = withArgs(command, { [each.name]: value });
        }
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
  if (type === BlankType.NUMBER && picked)
    return integerOf(picked) === undefined ? undefined : picked;
  if (type === BlankType.TEXT) {
    const value = picked ?? natural ?? options[0]?.value;
    // An empty suggestion means that the text may be left empty.
    const mayBeEmpty = blank.optional || (natural && !textOf(natural));
    return textOf(value).trim() ? value : mayBeEmpty ? toValue("") : undefined;
  }
  // An earlier blank may have changed since the pick, and with it the options.
  const stands = type === BlankType.PATH || !options.length || optionFor(options, picked);
  return (
    (stands ? picked : undefined) ??
    natural ??
    (options.length === 1 ? options[0]?.value : undefined)
  );
}
