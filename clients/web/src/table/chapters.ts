/** The log as runs of records, each of which belongs to one chapter. */

import { create } from "@bufbuild/protobuf";
import { ChapterSchema, type Chapter, type TableInfo } from "fraylog-client";

/** Where a run starts: at its chapter's first record, or at a rewind back into that chapter. */
export interface Start {
  chapter: Chapter;
  first: number;
}

export interface Run extends Start {
  last: number;
  /** True when a rewind has undone the chapter's beginning. */
  undone: boolean;
}

export const firstChapter = ({ title, about }: TableInfo): Chapter =>
  create(ChapterSchema, { number: 1, title, about });

export const isResumed = ({ chapter, first }: Start): boolean => first !== chapter.firstSeq;

export const chapterName = ({ number, title }: Chapter): string => `Chapter ${number}: ${title}`;

/** The runs up to record `head`. */
export function runsOf(starts: Start[], head: number): Run[] {
  const begun = starts.filter(({ first }) => first <= head);
  const standing = new Set<number>();
  // The present chapter stands, and so does whichever was being played when one that stands began.
  let wanted = begun.at(-1)?.chapter.number;
  for (const [index, start] of [...begun.entries()].reverse()) {
    if (start.chapter.number !== wanted || isResumed(start)) continue;
    standing.add(wanted);
    wanted = begun[index - 1]?.chapter.number;
  }
  return begun.map((start, index) => ({
    ...start,
    last: (begun[index + 1]?.first ?? head + 1) - 1,
    undone: !standing.has(start.chapter.number),
  }));
}
