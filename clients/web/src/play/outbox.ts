/** Commands on their way. Each is kept, under one id, until the server has taken or refused it. */

import { signal } from "@preact/signals";
import {
  command,
  ConnectionError,
  newCommandId,
  type Command,
  type Plan,
  type Table,
} from "fraylog-client";
import { stored, storedKeys } from "../memory";
import { packed, unpacked } from "./shelf";

export interface Unsent {
  id: string;
  label: string;
  /** Given together; or else the changes of the what-if to `adopt`. */
  commands: Command[];
  adopt?: { seq: number; why: string };
  /** A plan to leave, in place of any command. */
  plan?: Plan;
  madeMs: number;
  /** True while it waits for its owner to say whether it should still go. */
  held?: boolean;
}

/** An answer is refused once its decision has closed. Nothing would stop a ruling left this long. */
const STALE_MS = 10 * 60_000;

export class Outbox {
  readonly unsent = signal<Unsent[]>([]);
  /** The last command that the server turned down. */
  readonly refused = signal<{ label: string; error: unknown }>();
  /** The last record that holds a command from here. */
  readonly lastSeq = signal(-1);
  private queue: Promise<unknown> = Promise.resolve();

  /** `owner` names the table and the seat. `onSettled` hears whether each command was taken. */
  constructor(
    private readonly table: Table,
    private readonly owner: () => string,
    private readonly onSettled: (item: Unsent, taken: boolean) => void,
  ) {}

  /** Take up what a reload or a closed tab left unsent. */
  resume(): void {
    const left = storedKeys(this.key(""))
      .flatMap((key) => stored((storage) => unpacked(storage.getItem(key) ?? "") as Unsent) ?? [])
      .sort((a, b) => a.madeMs - b.madeMs);
    for (const each of left) {
      const held = !each.commands[0]?.decisionId && Date.now() - each.madeMs > STALE_MS;
      if (held) this.put({ ...each, held });
      else void this.deliver(each);
    }
  }

  /** Whether it was taken, however long that takes to learn. */
  send(label: string, commands: Command[], more: Partial<Unsent> = {}): Promise<boolean> {
    this.refused.value = undefined;
    return this.deliver({ id: newCommandId(), label, commands, madeMs: Date.now(), ...more });
  }

  deliver(item: Unsent): Promise<boolean> {
    this.put({ ...item, held: false });
    const outcome = this.queue.then(() => this.attempt(item));
    this.queue = outcome;
    return outcome;
  }

  discard({ id }: Unsent): void {
    stored((storage) => storage.removeItem(this.key(id)));
    this.unsent.value = this.unsent.peek().filter((each) => each.id !== id);
  }

  private async attempt(item: Unsent): Promise<boolean> {
    let taken = true;
    try {
      this.lastSeq.value = await this.call(item);
    } catch (error) {
      // Something else has answered in the server's place, so the command's fate is unknown.
      if (error instanceof ConnectionError) {
        this.put({ ...item, held: true });
        return false;
      }
      this.refused.value = { label: item.label, error };
      taken = false;
    }
    this.onSettled(item, taken);
    this.discard(item);
    return taken;
  }

  private async call({ id, commands, adopt, plan }: Unsent): Promise<number> {
    if (plan) return this.table.setPlan(plan, { id }).then(() => this.lastSeq.peek());
    if (adopt) return (await this.table.adopt(adopt.seq, commands, adopt.why, { id })).lastSeq;
    const [first = command(""), ...further] = commands;
    const { seq, furtherStored } = await this.table.submit(first, { id, further });
    return seq + furtherStored;
  }

  private put(item: Unsent): void {
    stored((storage) => storage.setItem(this.key(item.id), packed(item)));
    this.unsent.value = [...this.unsent.peek().filter(({ id }) => id !== item.id), item];
  }

  private key(id: string): string {
    return `fraylog.unsent.${this.owner()}.${id}`;
  }
}
