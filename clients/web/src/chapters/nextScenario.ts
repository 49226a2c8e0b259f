/** The scenario that the GM has in mind for the next chapter. Only the server judges it. */

import type { RuleSet, Sample, ScenarioSource } from "fraylog-client";
import { stringify } from "smol-toml";
import { bytesOf, bytesWithin } from "../host/plan/bytes";
import { sortFiles } from "../host/plan/files";
import { imageFiles, imageNames, namedAsMissing, withoutImages } from "../host/plan/images";
import { titleOf, type Plan } from "../host/plan/plan";
import { isJson, keysOfText, planOf } from "../host/plan/reading";
import { scenarioFile } from "../host/plan/saving";
import { listed } from "../ui/lists";

const LARGEST_SCENARIO_MIB = 1;

export interface NextScenario {
  title: string;
  source: ScenarioSource;
  /** Its keys, if the page can read them. */
  plan?: Plan;
  /** Each under the name that the scenario has for it. */
  images: File[];
}

export function fromSample({ name, title, text }: Sample, ruleSet: RuleSet): NextScenario {
  const plan = planOf(keysOfText(text) ?? {}, [ruleSet]);
  return { title, source: { sample: name }, plan, images: [] };
}

export async function fromDraft(plan: Plan, ruleSet: RuleSet): Promise<NextScenario> {
  const images = (await imageFiles(plan)).map(({ name, file }) => new File([file], name));
  return { title: titleOf(plan), source: { file: scenarioFile(plan, ruleSet) }, plan, images };
}

/** A scenario with its images, or else more images for the one that is already `chosen`. */
export async function fromFiles(
  files: File[],
  ruleSet: RuleSet,
  chosen?: NextScenario,
): Promise<NextScenario> {
  const { main, images } = await sortFiles(files);
  const next = main ? await fromFile(main, ruleSet) : chosen;
  if (!next) throw new Error("Choose the scenario's file along with its images.");
  const wanted = next.plan ? namedAsMissing(images, lacking(next)) : images;
  if (!main && !wanted.length) {
    const names = listed(images.map(({ name }) => name));
    throw new Error(`${names}: the scenario lacks no image of that name.`);
  }
  return { ...next, images: [...next.images, ...wanted] };
}

async function fromFile(file: File, ruleSet: RuleSet): Promise<NextScenario> {
  const bytes = await bytesWithin(file, LARGEST_SCENARIO_MIB, "scenario");
  const text = new TextDecoder().decode(bytes);
  const keys = keysOfText(text);
  const plan = keys && planOf(keys, [ruleSet]);
  const source = { file: keys && isJson(text) ? stringify(keys) : bytes, fileName: file.name };
  return { title: plan?.title.trim() || file.name, source, plan, images: [] };
}

/** The images that it names, and that are not at hand. */
export function lacking({ source, plan, images }: NextScenario): string[] {
  if (!plan || "sample" in source) return [];
  return imageNames(plan).filter((name) => images.every((file) => file.name !== name));
}

export function goingWithout(next: NextScenario, ruleSet: RuleSet): NextScenario {
  const plan = next.plan && withoutImages(next.plan, lacking(next));
  return plan ? { ...next, plan, source: { file: scenarioFile(plan, ruleSet) } } : next;
}

export async function sourceToSend({ source, images }: NextScenario): Promise<ScenarioSource> {
  if ("sample" in source) return source;
  const read = images.map(async (file) => ({ name: file.name, data: await bytesOf(file) }));
  return { ...source, images: await Promise.all(read) };
}
