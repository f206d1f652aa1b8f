/** Switches on, asks for a tape, plays it and starts the program. */

import { type GuestEvent, InputError, type SnapshotCache } from "../machine.ts";
import { describeReport } from "./basic/reports.ts";
import { Board } from "./board.ts";
import type { Hardware } from "./hardware.ts";
import { KEYBOARD } from "./keyboard.ts";
import { type TapeBlock, TSTATES_PER_MS, tstatesOf } from "./media/signal.ts";
import { awaitsKey, DIRECT_COMMAND, SystemVariable, watchForEvents } from "./system.ts";
import { isInRomLoader, offerTape } from "./tape-operator.ts";
import type { Timing } from "./timing.ts";
import { Typist } from "./typist.ts";

const FRAMES_PER_SECOND = 50;
/** How long the ROM gets to reach its editor, and a program to ask for the tape's next block. */
const PATIENCE_FRAMES = 10 * FRAMES_PER_SECOND;
const LONGEST_LOAD_FRAMES = 60 * 60 * FRAMES_PER_SECOND;
const FRAMES_TO_START_A_COMMAND = 5;

/** The states of machines that wait for a tape, by their ROM. No byte of any program has reached them. */
const waitingForTape = new WeakMap<Uint8Array, Uint8Array>();

const causeOf = (event: GuestEvent | undefined, otherwise: string): string =>
  event?.kind === "report" ? describeReport(event) : otherwise;

/** ENTER is down for just one frame, so that the command cannot see it. */
function command(board: Board, text: string): void {
  const typist = new Typist(board);
  board.play(typist.type(text));
  board.play(typist.untilListening());
  board.play([["ENTER"]]);
  board.holdKeys([]);
}

function boot(board: Board): void {
  const { hardware } = board;
  for (let frame = 0; !awaitsKey(board); frame++) {
    if (frame === PATIENCE_FRAMES) {
      throw new InputError(
        `the firmware did not reach a BASIC editor within ten seconds. Is it a Spectrum ${hardware.name} ROM?`,
      );
    }
    board.runFrame();
  }
  // The first item of the 128K's menu is Tape Loader.
  command(board, hardware.paged ? "" : 'LOAD ""');
  for (let frame = 0; frame < FRAMES_TO_START_A_COMMAND; frame++) board.runFrame();
  for (let frame = 0; frame < PATIENCE_FRAMES && board.interrupted; frame++) board.runFrame();
}

/** A machine that has been switched on and told to load, and whose reports and crashes are watched for. */
export function awaitingTape(hardware: Hardware, rom: Uint8Array, cache?: SnapshotCache): Board {
  const board = new Board(rom, hardware);
  board.onTapeWanted = () => offerTape(board, board.loadsInstantly);
  const make = (): Uint8Array => {
    boot(board);
    return board.save().state;
  };
  const state = waitingForTape.get(rom) ?? cache?.remember(["spectrum awaiting a tape", rom], make) ?? make();
  waitingForTape.set(rom, state);
  board.restore({ state, changes: new Uint8Array(), tape: [], event: undefined, interrupted: false });
  watchForEvents(board);
  return board;
}

const programStarted = (board: Board): boolean => board.word(SystemVariable.PPC) !== DIRECT_COMMAND;

/** Up to the end of the tape, or to where it says to stop. */
export function framesToPlay(blocks: readonly TapeBlock[], { tstatesPerFrame }: Timing): number {
  const played = blocks.slice(0, blocks.findIndex(({ stops }) => stops) + 1 || blocks.length);
  const framesOf = ({ signals, pauseMs }: TapeBlock): number =>
    signals.reduce((sum, signal) => sum + tstatesOf(signal), pauseMs * TSTATES_PER_MS) / tstatesPerFrame;
  return played.reduce((sum, block) => sum + Math.ceil(framesOf(block)), 0);
}

/** How playing the tape ended. */
interface LoadResult {
  readonly event: GuestEvent | undefined;
  /** Whether it was still LOAD "" that ran, and no line of a program. */
  readonly inCommand: boolean;
}

/** Plays each block that is asked for, until the tape ends or says to stop, and goes back to where the last one ended. */
function playTape(board: Board, held: boolean): LoadResult {
  const { tape } = board;
  const over = (): boolean => !tape.block || tape.blocks[tape.blocksPlayed - 1]?.stops === true;
  let lastBlockEnded = board.save();
  // A later block may load over the system variables.
  let started = programStarted(board);
  for (let frame = 0, waited = 0; waited < PATIENCE_FRAMES && !board.event; frame++) {
    if (frame === LONGEST_LOAD_FRAMES) throw new InputError("the tape was still loading after the limit of one hour.");
    // LOAD "" takes a moment after its last block to start the program, or to report.
    if (started ? over() : !tape.block && waited > FRAMES_TO_START_A_COMMAND) break;
    const played = tape.blocksPlayed;
    const before = held && tape.playing ? board.save() : undefined;
    board.runFrame();
    started ||= programStarted(board);
    waited = tape.playing || (tape.pausing && tape.block) ? 0 : waited + 1;
    if (tape.blocksPlayed === played) continue;
    lastBlockEnded = board.save();
    if (!before) continue;
    const goingOn = lastBlockEnded;
    board.restore(before);
    holdWhen(board, () => tape.blocksPlayed > played);
    lastBlockEnded = board.save();
    board.restore(goingOn);
  }
  const ending = { event: board.event, inCommand: !started };
  // One recording can hold the whole program, and go on after it.
  const inRecording = tape.playing && !tape.block!.bytes;
  if (!inRecording) board.restore(lastBlockEnded);
  return ending;
}

/** Runs to the moment that `reached` holds, and keeps the CPU there until the frame ends. Tells if that moment came. */
export function holdWhen(board: Board, reached: () => boolean): boolean {
  const { z80 } = board;
  const { tstatesPerFrame } = board.timing;
  for (let frame = 0; frame < PATIENCE_FRAMES && !reached() && !board.event; frame++) {
    board.beginFrame();
    while (z80.clock < tstatesPerFrame && !reached()) z80.step();
    z80.clock = Math.max(z80.clock, tstatesPerFrame);
    board.endFrame();
  }
  return reached();
}

/** The menu comes back after Tape Loader's report. Its second item is 128 BASIC. */
function enter128Basic(board: Board): void {
  board.play(new Typist(board).press(["DOWN", "ENTER"].map((name) => KEYBOARD.chord(name))));
}

/**
 * Types RUN, and holds the CPU at the program's first line until the frame ends, so that every program starts at the
 * same point of a frame. RUN's own CLS ends too late for that frame's picture to be clear, so another goes before it.
 */
function run(board: Board): void {
  if (board.hardware.paged) enter128Basic(board);
  command(board, "CLS: RUN");
  if (!holdWhen(board, () => programStarted(board)))
    throw new InputError(`the program did not start: ${causeOf(board.event, "RUN had no effect")}.`);
}

/** `board` is one that `awaitingTape` gave. */
export function loadTape(board: Board, blocks: readonly TapeBlock[], held = false): void {
  board.tape.blocks = blocks;
  const { event, inCommand } = playTape(board, held);
  if (!inCommand) return;
  if (event?.kind === "report" && event.code === "0") {
    run(board);
    playTape(board, held);
  } else if (event?.kind === "report" || (!event && board.lookAhead(() => staysInLoader(board)))) {
    throw new InputError(`the program did not load: ${causeOf(event, 'LOAD "" found no whole BASIC program')}.`);
  }
}

/** As `loadTape`, which for a long tape takes a second. `key` has all that shapes the outcome. */
export function loadTapeOnce(
  board: Board,
  blocks: readonly TapeBlock[],
  cache: SnapshotCache,
  key: readonly (string | Uint8Array)[],
  held = false,
): void {
  const kept = cache.remember(["spectrum with its tape loaded", ...key], () => {
    loadTape(board, blocks, held);
    const { state, changes, event, interrupted } = board.save();
    return Buffer.concat([state, Buffer.from(JSON.stringify({ changes: [...changes], event, interrupted }))]);
  });
  const { stateBytes } = board.hardware;
  const rest = JSON.parse(new TextDecoder().decode(kept.subarray(stateBytes)));
  board.restore({ ...rest, state: kept.subarray(0, stateBytes), changes: Uint8Array.from(rest.changes), tape: blocks });
}

/** A program can also take over from LOAD "" by loading over its stack, and then no line of it ever runs. */
function staysInLoader(board: Board): boolean {
  for (let frame = 0; frame < 2 * FRAMES_PER_SECOND; frame++) board.runFrame();
  return !board.tape.playing && isInRomLoader(board);
}
