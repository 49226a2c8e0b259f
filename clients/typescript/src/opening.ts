import { readBody } from "./body.js";

/** A figure as the table opened, or as a chapter began. */
export interface OpeningFigure {
  id: string;
  name: string;
  side: string;
  /** Undefined under a rule set that keeps no cell in `at`. */
  at?: { x: number; y: number };
  hidden: boolean;
}

type Fields = Partial<Record<string, unknown>>;

const fields = (value: unknown) => (typeof value === "object" ? (value ?? {}) : {}) as Fields;
const text = (value: unknown) => (typeof value === "string" ? value : "");

/** Who stood where, decoded here from the body of a chapter's first record. None if it is sealed. */
export function openingFigures({ body }: { body: Uint8Array }): OpeningFigure[] {
  const opened = body.length ? readBody(0, body).events[0] : undefined;
  if (opened?.event !== "opened" && opened?.event !== "chapter-began") return [];
  return Object.entries(fields(fields(opened.board).figures)).map(([key, value]) => {
    const { id, name, side, at, hidden } = fields(value);
    const [x, y] = Array.isArray(at) ? (at as unknown[]) : [];
    return {
      id: text(id) || key,
      name: text(name) || key,
      side: text(side),
      at: typeof x === "number" && typeof y === "number" ? { x, y } : undefined,
      hidden: hidden === true,
    };
  });
}
