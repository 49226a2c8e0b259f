/** A fight being prepared. It is the scenario's own keys, so those that no form shows are kept too. */

import type { RuleSet } from "fraylog-client";
import type { Keys } from "./keys";

export interface Figure extends Keys {
  id: string;
  name: string;
  side: string;
}

export interface Plan extends Keys {
  title: string;
  rules: string;
  map: Keys;
  figure: Figure[];
  /** Which stored file each image's name stands for. It is this browser's, and no scenario's key. */
  imageDigests?: Keys;
}

/** The keys that the builder asks for by itself, under any rules. */
export const PLAN_KEYS = [
  "title",
  "about",
  "rules",
  "explore",
  "options",
  "numbers",
  "hide",
  "map",
  "figure",
];
export const FIGURE_KEYS = [
  "id",
  "name",
  "side",
  "seat",
  "at",
  "facing",
  "hidden",
  "light",
  "portrait",
];
export const LONGEST_NAME = 80;
export const MOST_FIGURES = 250;

export const newPlan = (ruleSet: RuleSet, title = "My fight"): Plan => ({
  title,
  rules: ruleSet.name,
  map: {},
  figure: [],
});

export const titleOf = (plan: Plan): string => plan.title.trim() || "Untitled fight";

export const rulesOf = (plan: Plan, ruleSets: RuleSet[]): RuleSet | undefined =>
  ruleSets.find(({ name }) => name === plan.rules);
