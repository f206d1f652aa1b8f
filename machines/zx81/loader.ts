/** Switches on, types LOAD "" and starts the program. */

import { InputError } from "../machine.ts";
import { LINE_HEADER_BYTES } from "../sinclair/basic/stored-lines.ts";
import type { TapeBlock } from "../spectrum/media/signal.ts";
import { wordBytes } from "../words.ts";
import { NEWLINE } from "./basic/characters.ts";
import { tokenFor } from "./basic/keywords.ts";
import { Board, type Fittings } from "./board.ts";
import type { SavedProgram } from "./media.ts";
import { Routine, System, type SystemSnapshot } from "./system.ts";
import { PROGRAM_START, SystemVariable } from "./system-variables.ts";
import { LAST_BYTE_LOADED } from "./tape.ts";
import { Typist } from "./typist.ts";

/** How long the ROM gets to reach its editor, or to obey a command. */
const PATIENCE_FRAMES = 500;
/** Before a command the ROM fills out a collapsed display, and moves all the variables for each character. It can take minutes. */
const EXPANDING_FRAMES = 20_000;
/** Both of the top two bits are clear in the first byte of a line, and in nothing that follows the program. */
const NOT_A_LINE = 0xc0;

/** Machines that wait for a tape, by their ROM and fittings. No byte of any program has reached them. */
const waitingForTape = new WeakMap<Uint8Array, Map<Fittings, SystemSnapshot>>();

function runTo(system: System, address: number, frames = PATIENCE_FRAMES): boolean {
  for (let frame = 0; frame < frames; frame++) if (system.runFrameTo([address])) return true;
  return false;
}

/** Types a command, and stops where the ROM starts on it. ENTER is up by then, so that the program cannot see it. */
function command(system: System, text: string, frames?: number): boolean {
  const { board } = system;
  const typist = new Typist(system);
  typist.patience = frames ?? typist.patience;
  if (!runTo(system, Routine.awaitKey, frames)) return false;
  for (const chords of [typist.type(text), typist.untilListening()]) {
    for (const keys of chords) {
      board.holdKeys(keys);
      board.runFrame();
    }
  }
  board.holdKeys(["ENTER"]);
  const taken = runTo(system, Routine.keyTaken);
  board.holdKeys([]);
  return taken && runTo(system, Routine.nextLine, frames);
}

/** As a user would: by a POKE, which NEW then acts on. */
function lowersRamtop(system: System): boolean {
  const { ramtop } = system.board.fittings;
  if (ramtop === undefined) return true;
  if (!runTo(system, Routine.awaitKey)) return false;
  system.board.write(SystemVariable.RAMTOP, wordBytes(ramtop));
  return command(system, "NEW");
}

/** A machine that waits for a tape. */
export function boot(rom: Uint8Array, fittings: Fittings): System {
  const system = new System(new Board(rom, fittings));
  const booted = waitingForTape.get(rom) ?? new Map<Fittings, SystemSnapshot>();
  waitingForTape.set(rom, booted);
  if (!booted.has(fittings)) {
    const loads = lowersRamtop(system) && command(system, 'LOAD ""') && runTo(system, Routine.load);
    if (!loads || system.board.word(SystemVariable.D_FILE) !== PROGRAM_START) {
      throw new InputError("the firmware did not reach BASIC's LOAD within ten seconds. Is it a ZX81 ROM?");
    }
    system.event = undefined;
    booted.set(fittings, system.save());
  }
  system.restore(booted.get(fittings)!);
  return system;
}

/** Programs are put in memory at once, and blocks are played to EAR. */
export type Tape = { readonly programs: readonly SavedProgram[] } | { readonly blocks: readonly TapeBlock[] };

function loadFromPulses(system: System): void {
  const { deck } = system.board;
  for (let silent = 0; silent < PATIENCE_FRAMES; silent = deck.playing || deck.pausing ? 0 : silent + 1)
    if (system.runFrameTo([LAST_BYTE_LOADED])) return;
  throw new InputError(
    "the ROM loaded no program from the tape's pulses. It may be damaged, or too large for the RAM.",
  );
}

/** RUN clears the variables that were saved with a program. One that does so after its own SAVE may count on that. */
function startingCommand(system: System): string {
  const lines = system.storedLines().map(({ bytes }) => bytes.subarray(LINE_HEADER_BYTES));
  const runsAfterSaving = lines.some(
    ([keyword, next], at) => keyword === tokenFor("RUN") && next === NEWLINE && lines[at - 1]?.[0] === tokenFor("SAVE"),
  );
  const hasVariables = system.variableArea().length > 1;
  return runsAfterSaving && hasVariables ? "RUN" : "GOTO 0";
}

export function loadAndStart(system: System, tape: Tape): void {
  const { board } = system;
  system.tape.programs = "programs" in tape ? tape.programs : [];
  board.deck.blocks = "blocks" in tape ? tape.blocks : [];
  if ("blocks" in tape) loadFromPulses(system);
  else system.tape.play(board);

  const autostarts = !(board.memory[board.word(SystemVariable.NXTLIN)]! & NOT_A_LINE);
  // Some machine code takes over through the display file, and never comes to a line. It has started within a frame.
  if (autostarts || system.storedLines().length === 0) system.runFrameTo([Routine.nextLine, Routine.report]);
  else {
    if (!command(system, startingCommand(system), EXPANDING_FRAMES)) {
      throw new InputError(
        "the program loaded, but the editor did not come back to start it. The file may be damaged.",
      );
    }
    system.event = undefined;
    board.runUntil(board.z80.clock + 1);
    runTo(system, Routine.nextLine);
  }
}
