/** Short messages that show for a moment above everything else. */

import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";

const SHOWN_MS = 5000;
const latest = signal<{ text: string }>();

export function toast(text: string): void {
  latest.value = { text };
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export function Toasts() {
  const box = useRef<HTMLParagraphElement>(null);
  const message = latest.value;
  useEffect(() => {
    if (!message) return;
    // A popover is the one thing that shows above an open dialog.
    box.current?.showPopover();
    const timer = setTimeout(() => (latest.value = undefined), SHOWN_MS);
    return () => {
      clearTimeout(timer);
      box.current?.hidePopover();
    };
  }, [message]);
  return (
    <p ref={box} class="toast" popover="manual" role="status">
      {message?.text}
    </p>
  );
}
