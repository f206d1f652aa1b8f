/** The Amiga on another emulator, which boots the same disks by itself. Its display is the picture's pixels. */

import {
  type Glyphs,
  type GuestEvent,
  InputError,
  type Machine,
  type Picture,
  type Rectangle,
  type RemoteMachine,
  type RemoteModel,
  type SnapshotCache,
} from "../machine.ts";
import { paint, type Remote, Unsupported } from "../remote.ts";
import { MOST_FRAMES_TO_START } from "./amiga.ts";
import { FIELD_HEIGHT, FIELD_WIDTH } from "./denise/field.ts";
import { pictureOf } from "./display.ts";
import type { Fittings, VideoStandard } from "./fittings.ts";
import { GAP_FRAMES, HOLD_FRAMES, keysFor, qualifiersFirst } from "./keys.ts";
import { MOST_FRAMES } from "./launch.ts";
import { ADDRESS_SPACE } from "./layout.ts";
import type { AmigaProgram } from "./program.ts";
import { holdAtaDeviceOpen } from "./system/ata-device.ts";
import { Command } from "./system/command.ts";
import { execBase, type GuestMemory } from "./system/exec.ts";
import { systemGlyphs } from "./system/font.ts";
import { fillHardwareFields } from "./system/hardware-fields.ts";
import { Launcher } from "./system/launcher.ts";
import { launcherDisk } from "./system/launcher-source.ts";
import { readPicture } from "./text.ts";

/** The usual window, whose DIWSTRT is $2C81. */
const PAPER: Readonly<Record<VideoStandard, Rectangle>> = {
  pal: { x: 74, y: 36, width: 640, height: 512 },
  ntsc: { x: 74, y: 46, width: 640, height: 400 },
};

/** The launcher waits for as long as it takes, so it need not be sought in every frame of the boot. */
const FRAMES_BETWEEN_LOOKS = 10;
/** Another emulator may boot this much sooner than ours. */
const BOOT_MARGIN_FRAMES = 250;
/** No emulator tells when the system has dealt with a key, so each gets this many times the usual gap. */
const GAPS_FOR_A_TYPED_KEY = 3;

/** A display of this size has Denise's colours. One that is twice as large has Lisa's. */
const DISPLAY_BYTES = Uint16Array.BYTES_PER_ELEMENT * FIELD_WIDTH * 2 * FIELD_HEIGHT;

const draw = ({ buffer, length }: Uint8Array): Picture =>
  pictureOf(length === DISPLAY_BYTES ? new Uint16Array(buffer) : new Uint32Array(buffer));

function memoryOf(remote: Remote): GuestMemory {
  // Until the system is up, a pointer can be anything.
  const read = (address: number, length: number): Uint8Array => remote.read(address & (ADDRESS_SPACE - 1), length);
  const number = (address: number, length: number): number =>
    read(address, length).reduce((sum, byte) => sum * 0x100 + byte, 0);
  return {
    read,
    write: (address, bytes) => remote.write(address, bytes),
    byte: (address) => number(address, 1),
    word: (address) => number(address, 2),
    long: (address) => number(address, 4),
  };
}

/** Nothing there answers the launcher's calls of the host, so it loads the executable from its own disk. */
function disksOf({ executable, disks, invocation }: AmigaProgram, { chipset }: Fittings): readonly Uint8Array[] {
  if (invocation) throw new Unsupported("another emulator cannot give a program arguments, input, a stack or folders");
  try {
    return executable ? [launcherDisk(chipset, { path: executable.name, bytes: executable.bytes }), ...disks] : disks;
  } catch (error) {
    throw error instanceof InputError ? new Unsupported("the executable does not fit on a floppy disk") : error;
  }
}

class RemoteAmiga extends Command implements RemoteMachine {
  private font: Glyphs | undefined;
  private frame = 0;
  private hasHadKeys = false;
  /** No emulator tells whether a drive is turning, so each is taken to be idle. */
  private readonly externalMotors: readonly boolean[];

  constructor(
    private readonly remote: Remote,
    program: AmigaProgram,
    private readonly fittings: Fittings,
    /** The frame at which the disk has booted on our own machine. */
    private readonly ourBootEnd: () => number | undefined,
  ) {
    const { name, executable } = program;
    super(memoryOf(remote), executable);
    const disks = disksOf(program, fittings);
    this.externalMotors = disks.slice(1).map(() => false);
    remote.load({ disks });
    if (!executable) return;
    this.runUntil(() => Launcher.find(this.memory), "the Amiga did not boot to AmigaDOS", FRAMES_BETWEEN_LOOKS);
    // The program may go on to overwrite the system.
    this.glyphs();
    fillHardwareFields(this.memory, fittings);
    holdAtaDeviceOpen(this.memory, fittings);
    this.load(name, (done, failure) => this.runUntil(done, failure, 1));
  }

  runFrame(): GuestEvent | undefined {
    this.remote.runFrame();
    this.frame++;
    return this.afterFrame(this.externalMotors);
  }

  skipBoot(): number | undefined {
    const end = this.hasHadKeys ? 0 : (this.ourBootEnd() ?? 0) - BOOT_MARGIN_FRAMES;
    if (end <= this.frame) return undefined;
    while (this.frame < end) this.runFrame();
    return end;
  }

  holdKeys(keys: Iterable<string>): void {
    this.hasHadKeys = true;
    this.remote.holdKeys(qualifiersFirst([...keys]));
  }

  *type(text: string): Iterable<readonly string[]> {
    while (this.frame < MOST_FRAMES_TO_START) yield [];
    for (const character of text) {
      yield* new Array(HOLD_FRAMES).fill(keysFor(character));
      yield* new Array(GAPS_FOR_A_TYPED_KEY * GAP_FRAMES).fill([]);
    }
  }

  display(): Uint8Array {
    const display = new Uint8Array(DISPLAY_BYTES * (this.fittings.chipset === "aga" ? 2 : 1));
    paint(this.remote, draw(display), PAPER[this.fittings.video]);
    return display;
  }

  glyphs(): Glyphs {
    const exec = this.font ? undefined : execBase(this.memory);
    if (exec !== undefined) this.font = systemGlyphs(this.memory, exec);
    return this.font ?? {};
  }

  private runUntil(done: () => unknown, failure: string, framesBetweenLooks: number): void {
    for (let frame = 0; frame % framesBetweenLooks !== 0 || !done(); frame++) {
      if (frame >= MOST_FRAMES) throw new InputError(`${failure}: nothing had come of it after ${frame} frames.`);
      this.remote.runFrame();
    }
  }
}

/** A crash shows only to a watcher of the CPU's exceptions, which no emulator offers. */
export const remoteAmiga = (
  fittings: Fittings,
  startOurs: (firmware: Uint8Array, program: AmigaProgram, cache?: SnapshotCache) => Machine,
): RemoteModel => ({
  begins: "by its own boot",
  paper: PAPER[fittings.video],
  needs: { report: [], type: [] },
  start: (remote, firmware, program, cache) =>
    new RemoteAmiga(remote, program as AmigaProgram, fittings, () =>
      startOurs(firmware, program as AmigaProgram, cache).skipBoot?.(),
    ),
  screen: { draw, readText: (display, glyphs) => readPicture(draw(display), glyphs) },
});
