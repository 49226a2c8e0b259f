import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";

export const ALGORITHM = "sha256-chain/hmac-sha256/1";
export const WORDS = 2 ** 32;

/** The faces that a link gives to dice with these sides, in order. */
export function faces(link: Uint8Array, sides: readonly number[]): number[] {
  const counter = new DataView(new ArrayBuffer(4));
  return sides.map((each) => {
    if (!Number.isInteger(each) || each < 1 || each >= WORDS) {
      throw new RangeError(`A die cannot have ${each} sides.`);
    }
    for (;;) {
      const block = hmac(sha256, link, new Uint8Array(counter.buffer));
      counter.setUint32(0, counter.getUint32(0) + 1);
      const word = new DataView(block.buffer, block.byteOffset).getUint32(0);
      // Words past the last whole multiple of the sides would favor the low faces.
      if (word < WORDS - (WORDS % each)) return (word % each) + 1;
    }
  });
}
