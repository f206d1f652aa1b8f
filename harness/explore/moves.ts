/** What a player does, and the steps that do the same. */

import type { Keyboard } from "../../machines/machine.ts";

export type Move = Readonly<
  | { do: "wait"; frames: number }
  | { do: "hold"; key: string; hold: number; gap: number }
  /** Until it is read. That takes looking ahead, so only shrinking tries it. */
  | { do: "press"; key: string }
  | { do: "type"; text: string }
  | { do: "mouse"; right: number; down: number }
  /** Only as the first move: the frame counter, as if the program had been started at another moment. */
  | { do: "start"; at: number; bytes: readonly number[] }
>;

/** The keys of a chord. One of them may be the plus sign. */
export const keysIn = (chord: string): string[] => (chord.includes("+") ? chord.split(/(?<=[^+])\+(?=.)/) : [chord]);

/** Moves from the starting point. Those that begin alike share that part. */
export interface Path {
  readonly before?: Path;
  readonly moves: readonly Move[];
}

/** All of its moves, or at least the last `least` of them. */
export function movesOf(path: Path, least = Number.POSITIVE_INFINITY): Move[] {
  const parts: (readonly Move[])[] = [];
  for (let [part, count] = [path as Path | undefined, 0]; part && count < least; part = part.before) {
    parts.push(part.moves);
    count += part.moves.length;
  }
  return parts.reverse().flat();
}

export function withWaitsJoined(moves: readonly Move[]): Move[] {
  const joined: Move[] = [];
  for (const move of moves) {
    const last = joined.at(-1);
    if (move.do === "wait" && last?.do === "wait")
      joined.splice(-1, 1, { do: "wait", frames: last.frames + move.frames });
    else joined.push(move);
  }
  return joined;
}

function stepOf(move: Move, { gap: usualGap }: Keyboard): object {
  switch (move.do) {
    case "wait":
      return { wait: move.frames };
    case "hold":
      return { press: { key: move.key, hold: move.hold, ...(move.gap !== usualGap && { gap: move.gap }) } };
    case "press":
      return { press: move.key };
    case "type":
      return { type: move.text };
    case "mouse":
      return { mouse: { right: move.right, down: move.down } };
    case "start":
      return { poke: { at: move.at, bytes: move.bytes } };
  }
}

const LONGEST_REPEATED = 4;
const FEWEST_REPEATS = 3;

/** Steps that come again and again are written once, in a `repeat`. */
export function stepsOf(moves: readonly Move[], keyboard: Keyboard): object[] {
  const all = moves.map((move) => stepOf(move, keyboard));
  const texts = all.map((step) => JSON.stringify(step));
  const written: object[] = [];
  for (let at = 0; at < all.length; ) {
    const runs = Array.from({ length: LONGEST_REPEATED }, (_, index) => {
      const length = index + 1;
      let end = at + length;
      while (end < all.length && texts[end] === texts[end - length]) end++;
      return { length, times: Math.floor((end - at) / length) };
    });
    const { length, times } = runs.find((run) => run.times >= FEWEST_REPEATS) ?? { length: 1, times: 1 };
    written.push(times === 1 ? all[at]! : { repeat: { times, steps: all.slice(at, at + length) } });
    at += length * times;
  }
  return written;
}
