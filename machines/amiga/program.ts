/** A user's files as an Amiga takes them: perhaps an executable, and disks for the drives. */

import { InputError, type Program, type ProgramFile } from "../machine.ts";
import { buildExecutable, type Executable } from "./build.ts";
import { type Fittings, MOST_DRIVES } from "./fittings.ts";
import { readAdf, whyNotBootable } from "./media/adf.ts";

export const DISK_EXTENSIONS = [".adf", ".adz", ".gz"];
/** With AROS, to the first program of a startup-sequence. */
const BOOT_FRAMES = 1750;
const HUNK_HEADER = [0, 0, 3, 0xf3];

export interface AmigaProgram extends Program {
  /** What messages call it. */
  readonly name: string;
  readonly executable?: Executable;
  /** The user's, from DF0 on. With an executable the launcher's disk is in DF0, and these follow it. */
  readonly disks: readonly Uint8Array[];
}

export const isExecutable = (content: Uint8Array): boolean => HUNK_HEADER.every((byte, at) => content[at] === byte);

const isDisk = ({ name }: ProgramFile): boolean => DISK_EXTENSIONS.some((end) => name.toLowerCase().endsWith(end));

function joined(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function buildProgram(files: readonly ProgramFile[], { cpu }: Fittings): AmigaProgram {
  const sources = files.filter((file) => !isDisk(file));
  const images = files.filter(isDisk).map(({ name, content }) => readAdf(name, content as Uint8Array));
  const { name } = sources[0] ?? files[0]!;
  const drives = images.length + Math.min(sources.length, 1);
  if (drives > MOST_DRIVES)
    throw new InputError(`the program needs ${drives} drives, and an Amiga has ${MOST_DRIVES}.`);
  if (sources.length === 0) {
    const why = whyNotBootable(images[0]!);
    if (why) throw new InputError(`${name}: the disk does not boot: ${why}.`);
    return { name, image: joined(images), disks: images, bootFrames: BOOT_FRAMES, hidesVariables: true };
  }

  const executable = buildExecutable(sources, cpu);
  return {
    name,
    executable,
    image: joined([executable.bytes, ...images]),
    disks: images,
    symbols: [...executable.symbols.keys()],
    debugInfo: executable.debugInfo,
    compiled: executable.compiled,
    data: images,
    hidesVariables: !executable.language,
  };
}
