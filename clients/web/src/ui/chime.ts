/** Two notes, made on the spot so that the page needs no file for them. */

const NOTES_HERTZ = [659, 880];
const GAP_SECONDS = 0.16;
const RING_SECONDS = 0.6;
const LOUDEST = 0.25;
/** A browser that forbids sound never answers. */
const PATIENCE_MS = 300;

let context: AudioContext | undefined;

/** Whether sound can now be made. Most browsers agree only once the page has been touched. */
export async function allowSound(): Promise<boolean> {
  try {
    context ??= new AudioContext();
    await Promise.race([context.resume(), new Promise((done) => setTimeout(done, PATIENCE_MS))]);
    return context.state === "running";
  } catch {
    return false;
  }
}

/** Whether it sounded. Notes are never left queued, to ring at some later tap. */
export async function chime(): Promise<boolean> {
  if (!(await allowSound()) || !context) return false;
  for (const [index, frequency] of NOTES_HERTZ.entries()) {
    const start = context.currentTime + index * GAP_SECONDS;
    const [note, volume] = [new OscillatorNode(context, { frequency }), new GainNode(context)];
    volume.gain.setValueAtTime(LOUDEST, start);
    volume.gain.exponentialRampToValueAtTime(LOUDEST / 1000, start + RING_SECONDS);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + RING_SECONDS);
  }
  return true;
}
