import type { ImageFile } from "./gen/fraylog/v1/view_pb.js";

/** A sample's name, or a TOML file's text or bytes with any images that it names. */
export type ScenarioSource =
  { sample: string } | { file: string | Uint8Array; fileName?: string; images?: NamedImage[] };

/** An image's file, under the name that a scenario calls it. */
export type NamedImage = Pick<ImageFile, "name" | "data">;

export function scenario(from: ScenarioSource) {
  if ("sample" in from) return { source: { case: "sample", value: from.sample } as const };
  const value = typeof from.file === "string" ? new TextEncoder().encode(from.file) : from.file;
  return { source: { case: "file", value } as const, fileName: from.fileName };
}

export function scenarioWithImages(from: ScenarioSource) {
  const { images = [] } = "file" in from ? from : {};
  return { ...scenario(from), images: images.map(({ name, data }) => ({ name, data })) };
}
