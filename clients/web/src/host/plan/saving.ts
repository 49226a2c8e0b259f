/** A plan as files. */

import type { RuleSet } from "fraylog-client";
import { stringify } from "smol-toml";
import { download, saveAs } from "../../ui/files";
import { groundKeys } from "./ground";
import { imageFiles } from "./images";
import { isKeys, without } from "./keys";
import type { Plan } from "./plan";

/** A browser drops the downloads that follow each other more closely than this. */
const BETWEEN_DOWNLOADS_MS = 150;

export function scenarioFile(plan: Plan, ruleSet: RuleSet): string {
  const keys = { ...without(plan, "imageDigests"), map: groundKeys(plan.map, ruleSet) };
  const isEmpty = (value: unknown) =>
    (isKeys(value) || Array.isArray(value)) && !Object.keys(value).length;
  return stringify(Object.fromEntries(Object.entries(keys).filter(([, each]) => !isEmpty(each))));
}

/** Saves the scenario, and beside it its images. Returns how many those are. */
export async function saveScenario(plan: Plan, ruleSet: RuleSet): Promise<number> {
  const images = await imageFiles(plan);
  await saveWithImages(scenarioFile(plan, ruleSet), plan.title, images);
  return images.length;
}

export async function saveWithImages(
  scenario: string,
  title: string,
  images: { name: string; file: Blob }[],
): Promise<void> {
  download(new Blob([scenario]), title, "toml");
  for (const { name, file } of images) {
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_DOWNLOADS_MS));
    saveAs(file, name);
  }
}
