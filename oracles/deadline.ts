/** A game of turns in which, while timing is on, a deadline takes the turn that the player does not. */

import { CLOCK_MODULUS, type Countdown, init, poll, start } from "./countdown.ts";

const COUNT_MODULUS = 256;

type Command = "action" | "toggle" | undefined;

interface Game {
  readonly turn: number;
  readonly expiries: number;
  readonly duration: number;
  readonly countdown: Countdown;
}

const newGame = (duration: number, clock: number): Game => ({ turn: 0, expiries: 0, duration, countdown: init(clock) });
const oneMore = (count: number): number => (count + 1) % COUNT_MODULUS;

/** One pass of the game's loop. An expiry wins over a command. */
function pass(game: Game, now: number, command: Command): Game {
  const countdown = poll(game.countdown, now);
  const restarted = start(countdown, game.duration);
  if (countdown.expired)
    return { ...game, turn: oneMore(game.turn), expiries: oneMore(game.expiries), countdown: restarted };
  if (command === "action")
    return { ...game, turn: oneMore(game.turn), countdown: countdown.active ? restarted : countdown };
  if (command === "toggle") return { ...game, countdown: countdown.active ? start(countdown, 0) : restarted };
  return { ...game, countdown };
}

const COMMANDS: Readonly<Record<string, Command>> = { SPACE: "action", T: "toggle" };

interface History {
  readonly samples: Readonly<Record<string, { readonly clock: number; readonly elapsed: number }>>;
  readonly frames: Readonly<Record<string, number>>;
  readonly inputs: readonly { readonly frame: number; readonly keys?: readonly string[] }[];
  readonly params: { readonly ticks: number };
}

/**
 * Plays the game from the keys that were pressed, and says what every sample must hold. From the samples it takes only
 * the time. Anything that starts the countdown must be sampled in the very next pass, whose `elapsed` then dates it.
 */
export function turnsFollowTheRules({ samples, frames, inputs, params }: History): Record<string, object> {
  const expected: Record<string, object> = {};
  let game: Game | undefined;
  let since = 0;
  for (const [name, { clock, elapsed }] of Object.entries(samples)) {
    const until = frames[name]!;
    const key = inputs.find(({ frame, keys }) => frame >= since && frame < until && keys?.length)?.keys?.[0];
    const passBefore = (clock - elapsed + CLOCK_MODULUS) % CLOCK_MODULUS;
    game = pass(game ?? newGame(params.ticks, passBefore), passBefore, COMMANDS[key ?? ""]);
    game = pass(game, clock, undefined);
    const { previous, remaining, active } = game.countdown;
    expected[name] = { turn: game.turn, expiries: game.expiries, duration: game.duration, previous, remaining, active };
    since = until;
  }
  return expected;
}

interface PolicyRow {
  readonly timed: number;
  readonly duration: number;
  readonly elapsed: number;
  /** A character code. */
  readonly key: number;
}

/** For a table: each row sets timing on or off, lets time pass, and gives one key. The counts carry on from row to row. */
export function policy(_row: PolicyRow, { index, rows }: { index: number; rows: readonly PolicyRow[] }): object {
  let game = newGame(0, 0);
  for (const { timed, duration, elapsed, key } of rows.slice(0, index + 1)) {
    const name = key === 32 ? "SPACE" : String.fromCharCode(key).toUpperCase();
    game = pass({ ...game, duration, countdown: start(init(0), timed ? duration : 0) }, elapsed, COMMANDS[name]);
  }
  return { turn: game.turn, expiries: game.expiries, active: game.countdown.active };
}
