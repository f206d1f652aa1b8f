/** What `--emulator` can name: an emulator that we know how to start, or a command that speaks the protocol. */

import { createHash } from "node:crypto";
import { accessSync, constants, createReadStream, statSync } from "node:fs";
import { basename, delimiter, extname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { parseCommandString } from "execa";
import { InputError } from "../../machines/machine.ts";
import { EmulatorClient } from "./client.ts";
import { FS_UAE_FRAMES, FS_UAE_MACHINES, FsUaeConnection } from "./fs-uae-connection.ts";
import { MAME_SYSTEMS, Mame } from "./mame.ts";
import { searchPath } from "./process.ts";
import type { Connection, Hardware } from "./protocol.ts";

export interface Adapter {
  /** For messages, and for the name of its evidence's folder. */
  readonly name: string;
  /** Those that it has, where that is known without starting it. */
  readonly machines?: readonly string[];
  /** Set if it cannot be driven for longer. */
  readonly mostFrames?: number;
  /** The file that is the emulator. Throws an InputError, which says what to install, if there is none. */
  binary(): string;
  start(hardware: Hardware, timeLimitSeconds: number): Connection;
}

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() === true;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

/** Windows lets a command leave out its file's extension, and lists those in PATHEXT. They come before a file with none. */
const withExtensions = (path: string): string[] => [
  ...(process.env.PATHEXT?.split(";").map((extension) => path + extension) ?? []),
  path,
];

const onPath = (command: string): string | undefined =>
  searchPath()
    .split(delimiter)
    .flatMap((folder) => withExtensions(join(folder, command)))
    .find(isExecutable);

/** Its command and its Debian package both have its name. */
function installed(name: string): string {
  const found = onPath(name);
  if (found) return found;
  throw new InputError(`${name} is not installed. On Debian or Ubuntu: sudo apt-get install ${name}`);
}

const PACKAGED: readonly Adapter[] = [
  {
    name: "mame",
    machines: Object.keys(MAME_SYSTEMS),
    binary: () => installed("mame"),
    start: (hardware, seconds) => new Mame(hardware, seconds),
  },
  {
    name: "fs-uae",
    machines: FS_UAE_MACHINES,
    mostFrames: FS_UAE_FRAMES,
    binary() {
      const found = installed("fs-uae");
      if (onPath("setpriv")) return found;
      throw new InputError("fs-uae is driven only on Linux, and needs setpriv, from util-linux, on the PATH.");
    },
    start: (_, seconds) => new FsUaeConnection(seconds),
  },
];

/** The words are split at spaces, and no shell sees them. */
function usersOwn(line: string): Adapter {
  const words = isFile(line) ? [line] : parseCommandString(line);
  const [first, ...rest] = words;
  if (!first) throw new InputError("--emulator needs a name or a command.");
  const stems = words.map((word) => basename(word, /^\.[a-z]+$/i.test(extname(word)) ? extname(word) : ""));
  const name =
    stems
      .join(" ")
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join("-") ?? "emulator";
  const isScript = /\.[cm]?js$/.test(first);
  const command = (): string => {
    const found = withExtensions(resolve(first)).find(isFile) ?? onPath(first);
    if (found && (isScript || isExecutable(found))) return found;
    if (found) throw new InputError(`${first} is not executable. Make it so, or put its interpreter before it.`);
    const known = PACKAGED.map((adapter) => adapter.name).join(", ");
    throw new InputError(`there is no emulator "${first}". Give ${known}, or a command that speaks the protocol.`);
  };
  return {
    name,
    // What is found on the PATH and given a file is taken for that file's interpreter.
    binary: () => (command() && !withExtensions(first).some(isFile) && rest.find(isFile)) || command(),
    start(_, timeLimitSeconds) {
      const [program, ...args] = [...(isScript ? [process.execPath] : []), command(), ...rest];
      return new EmulatorClient({ command: program!, name, args: () => args, isUsers: true, timeLimitSeconds });
    },
  };
}

export const adapterFor = (text: string): Adapter =>
  PACKAGED.find(({ name }) => name === text.trim().toLowerCase()) ?? usersOwn(text);

export async function hashOfBinary(adapter: Adapter): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(adapter.binary(), { highWaterMark: 1 << 20 }), hash);
  return hash.digest("hex");
}
