/** What one seat has half done in this tab, kept where a reload finds it. */

import { fromJson, isMessage, toJson, type JsonValue } from "@bufbuild/protobuf";
import { CommandSchema, PlanSchema, ValueSchema, type Command } from "fraylog-client";
import { stored } from "../memory";
import type { FollowUp, SavedDraft } from "./draft";

export interface Change {
  label: string;
  command: Command;
}

interface Kept {
  draft: SavedDraft;
  "follow-ups": (FollowUp & { figure: string; turn: number; seq: number; after: string })[];
  "what-if": { seq: number; changes: Change[]; why: string; draft?: SavedDraft };
}

const SCHEMAS = [CommandSchema, PlanSchema, ValueSchema];

/** JSON in which commands and values have the protocol's own form, which every release can read. */
export function packed(value: unknown): string {
  return JSON.stringify(value, (_, each: unknown) => {
    const schema = SCHEMAS.find((one) => isMessage(each, one));
    return schema ? { $message: schema.name, json: toJson(schema, each as never) } : each;
  });
}

export function unpacked(text: string): unknown {
  return JSON.parse(text, (_, each: { $message?: string; json: JsonValue } | null) => {
    const schema = SCHEMAS.find(({ name }) => name === each?.$message);
    return schema && each ? fromJson(schema, each.json) : each;
  });
}

export class Shelf {
  /** A browser may forbid storage, and then this lasts as long as the page. */
  private readonly held: Partial<Kept> = {};

  /** `owner` names the table and the seat. */
  constructor(private readonly owner: () => string) {}

  get<Name extends keyof Kept>(name: Name): Kept[Name] | undefined {
    const read = (storage: Storage) =>
      unpacked(storage.getItem(this.key(name)) ?? "") as Kept[Name];
    return name in this.held ? this.held[name] : stored(read, "sessionStorage");
  }

  set<Name extends keyof Kept>(name: Name, value: Kept[Name] | undefined): void {
    this.held[name] = value;
    stored((storage) => {
      if (value) storage.setItem(this.key(name), packed(value));
      else storage.removeItem(this.key(name));
    }, "sessionStorage");
  }

  private key(name: string): string {
    return `fraylog.${name}.${this.owner()}`;
  }
}
