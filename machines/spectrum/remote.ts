/**
 * The 48K on another emulator. Its display is one of ours for a still screen, and then a byte for each pixel: the bits
 * in which the emulator's colour differs from that screen's. So it is exact, and nearly all zeros.
 */

import type { GuestEvent, Model, Picture, RemoteMachine, RemoteModel } from "../machine.ts";
import { paint, type Remote, Unsupported } from "../remote.ts";
import type { Chord } from "../sinclair/keyboard.ts";
import { BEGINS, RemoteSinclair, ULA_PORT } from "../sinclair/remote.ts";
import { VARIABLE_CODES } from "./basic/escapes.ts";
import { ADDRESS_SPACE, type Board, ROM_BYTES } from "./board.ts";
import { cellsOf, PAPER } from "./cells.ts";
import { draw as drawOurs, encodeDisplay, HEIGHT, PALETTE, WIDTH } from "./display.ts";
import type { Spectrum } from "./spectrum.ts";
import { deadHalt, reportNow, SystemVariable, storedLines, variableArea } from "./system.ts";
import { readCells } from "./text.ts";
import { DISPLAY_BYTES, DISPLAY_START } from "./timing.ts";
import { Typist } from "./typist.ts";

const PIXELS = WIDTH * HEIGHT;

const stillOf = (display: Uint8Array): Uint8Array => display.subarray(0, -PIXELS);

function draw(display: Uint8Array): Picture {
  const still = drawOurs(stillOf(display));
  const differences = display.subarray(-PIXELS);
  return { ...still, pixels: still.pixels.map((colour, at) => colour ^ differences[at]!) };
}

class RemoteSpectrum extends RemoteSinclair implements RemoteMachine {
  private readonly board: Board;
  pendingEvent: GuestEvent | undefined;
  private dead: boolean;

  constructor(remote: Remote, machine: Spectrum) {
    const { board } = machine;
    const { z80 } = board;
    const twin = {
      machine,
      z80,
      ram: { start: ROM_BYTES, end: ADDRESS_SPACE },
      errNr: SystemVariable.ERR_NR,
      variableCodes: VARIABLE_CODES,
      storedLines: () => storedLines(board),
      variableArea: () => variableArea(board),
    };
    super(remote, twin, [{ port: ULA_PORT, value: board.ula.port }]);
    this.board = board;
    this.pendingEvent = machine.pendingEvent;
    this.dead = deadHalt(board) !== undefined;
    const everywhere = Array.from({ length: ADDRESS_SPACE }, (_, address) => address);
    if (remote.can("watch")) remote.watch(everywhere.filter((address) => z80.isWatched(address)));
  }

  runFrame(): GuestEvent | undefined {
    const { board, pendingEvent, dead } = this;
    this.pendingEvent = undefined;
    board.event = undefined;
    this.remote.runFrame((address) => {
      this.copySystemVariables();
      board.z80.onWatched(address);
    });
    if (this.errorUnwatched()) {
      this.copySystemVariables();
      board.event = reportNow(board);
    }
    this.copyRegisters();
    const halt = deadHalt(board);
    this.dead = halt !== undefined;
    return pendingEvent ?? (dead ? undefined : (board.event ?? halt));
  }

  /** The typist must know if a program polls the keys, which no emulator tells. So the twin tries each frame first. */
  *type(text: string): Generator<Chord> {
    const { board } = this;
    const catchUp = (): void => {
      this.copyRam();
      this.copyRegisters();
    };
    const rehearse = (keys: Chord): void => {
      const { event } = board;
      board.play([keys]);
      board.event = event;
    };
    catchUp();
    rehearse([]);
    catchUp();
    for (const keys of new Typist(board).type(text)) {
      rehearse(keys);
      yield keys;
      catchUp();
    }
  }

  display(): Uint8Array {
    const pixels = new Uint8Array(PIXELS);
    paint(this.remote, { width: WIDTH, height: HEIGHT, pixels, palette: PALETTE }, PAPER);
    const border = pixels[PAPER.y * WIDTH + PAPER.x - 1]!;
    const still = encodeDisplay(Uint8Array.of(...this.read(DISPLAY_START, DISPLAY_BYTES), border), false, []);
    const display = new Uint8Array(still.length + PIXELS);
    display.set(still);
    display.set(
      drawOurs(still).pixels.map((colour, at) => colour ^ pixels[at]!),
      still.length,
    );
    return display;
  }
}

/** `startOurs` is the model's own `start`. */
export const remoteSpectrum = (startOurs: Model["start"]): RemoteModel => ({
  begins: BEGINS,
  paper: PAPER,
  needs: { report: ["watch"], crash: ["watch", "registers"], type: ["registers"] },
  start(remote, ...start) {
    const ours = startOurs(...start) as Spectrum;
    if (ours.board.tape.block) throw new Unsupported("part of the tape is still to load at frame 0");
    return new RemoteSpectrum(remote, ours);
  },
  screen: {
    draw,
    readText: (display, glyphs) => readCells(draw(display), display, glyphs),
    cells: (display) => cellsOf(stillOf(display)),
  },
});
