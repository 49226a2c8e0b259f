import { useEffect, useState } from "preact/hooks";

export interface Loaded<T> {
  /** The latest answer. It stays while a newer one is on its way. */
  value?: T;
  error?: unknown;
  /** True when the answer or error is for the present inputs. */
  current: boolean;
}

/** The result of `load`, asked for again when `inputs` have changed and held for `settleMs`. */
export function useLoad<T>(load: () => Promise<T> | T, inputs: unknown[], settleMs = 0): Loaded<T> {
  const [last, setLast] = useState<{ value?: T; error?: unknown; inputs?: unknown[] }>({});
  useEffect(() => {
    let wanted = true;
    async function run() {
      const outcome = await Promise.resolve()
        .then(load)
        .then(
          (value) => ({ value }),
          (error: unknown) => ({ error }),
        );
      if (wanted) setLast({ ...outcome, inputs });
    }
    const timer = setTimeout(() => void run(), settleMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, inputs);
  const current = last.inputs?.every((input, index) => input === inputs[index]) ?? false;
  return { value: last.value, error: last.error, current };
}
