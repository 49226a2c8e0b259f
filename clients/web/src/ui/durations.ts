import { counted } from "./lists";

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];

export const UNITS = [
  { name: "seconds", seconds: 1 },
  { name: "minutes", seconds: MINUTE },
  { name: "hours", seconds: HOUR },
  { name: "days", seconds: DAY },
] as const;

/** "2 days 4 h", "3 h 20 min" or "4:05". */
export function timeLeft(seconds: number): string {
  const count = (unit: number, within = Infinity) => Math.floor((seconds % within) / unit);
  const and = (amount: number, unit: string) => (amount ? ` ${amount} ${unit}` : "");
  if (seconds >= DAY) return counted(count(DAY), "day") + and(count(HOUR, DAY), "h");
  if (seconds >= HOUR) return `${count(HOUR)} h${and(count(MINUTE, HOUR), "min")}`;
  return `${count(MINUTE)}:${String(seconds % MINUTE).padStart(2, "0")}`;
}
