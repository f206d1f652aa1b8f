/** AmigaDOS's structures and numbers, as in dos/dos.h and dos/dosextens.h. */

import { latin1Bytes, latin1Text } from "../characters.ts";
import type { GuestMemory } from "../system/exec.ts";

export const DOSTRUE = -1;

export const DosLibrary = { root: 34 } as const;
export const RootNode = { info: 24 } as const;
export const DosInfo = { devInfo: 4 } as const;
export const DosList = { next: 0, type: 4, task: 8, lock: 12, diskType: 32, name: 40, bytes: 48 } as const;
export const ListType = { device: 0, directory: 1, volume: 2 } as const;
export const Process = {
  currentDir: 152,
  input: 156,
  output: 160,
  consoleTask: 164,
  fileSystemTask: 168,
  cli: 172,
  returnAddr: 176,
  homeDir: 188,
  errors: 224,
} as const;
export const Cli = { setName: 4, commandName: 16, defaultStack: 52, module: 60 } as const;
export const Packet = { link: 0, port: 4, type: 8, res1: 12, res2: 16, arg1: 20 } as const;
export const FileHandle = { interactive: 4, type: 8, arg1: 36 } as const;
export const FileLock = { key: 4, access: 8, task: 12, volume: 16, bytes: 24 } as const;
export const FileInfo = {
  diskKey: 0,
  dirEntryType: 4,
  fileName: 8,
  protection: 116,
  entryType: 120,
  size: 124,
  numBlocks: 128,
  date: 132,
  comment: 144,
  end: 228,
} as const;
export const EntryType = { directory: 2, file: -3 } as const;
export const Access = { shared: -2, exclusive: -1 } as const;
/** A bit that is set forbids. */
export const Protection = { delete: 1, write: 4, read: 8 } as const;
export const ID_DOS_DISK = 0x444f5300;
export const ID_VALIDATED = 82;

export const Action = {
  currentVolume: 7,
  locateObject: 8,
  freeLock: 15,
  deleteObject: 16,
  renameObject: 17,
  copyDir: 19,
  waitChar: 20,
  setProtect: 21,
  createDir: 22,
  examineObject: 23,
  examineNext: 24,
  diskInfo: 25,
  info: 26,
  flush: 27,
  setComment: 28,
  parent: 29,
  setDate: 34,
  read: 82,
  write: 87,
  screenMode: 994,
  findUpdate: 1004,
  findInput: 1005,
  findOutput: 1006,
  end: 1007,
  seek: 1008,
  setFileSize: 1022,
  fhFromLock: 1026,
  isFilesystem: 1027,
  changeMode: 1028,
  copyDirFh: 1030,
  parentFh: 1031,
  examineFh: 1034,
} as const;

const ErrorCode = {
  noFreeStore: 103,
  badNumber: 115,
  objectInUse: 202,
  objectExists: 203,
  objectNotFound: 205,
  actionNotKnown: 209,
  invalidComponentName: 210,
  invalidLock: 211,
  objectWrongType: 212,
  renameAcrossDevices: 215,
  directoryNotEmpty: 216,
  deviceNotMounted: 218,
  seekError: 219,
  commentTooBig: 220,
  deleteProtected: 222,
  writeProtected: 223,
  readProtected: 224,
  noMoreEntries: 232,
} as const;

/** What the guest is told through IoErr. It is no `Error`, since it is common and needs no stack. */
export class DosError {
  constructor(
    readonly code: number,
    readonly reason: string,
  ) {}
}

/** The reason for a message is by default the error's own name, as in `not found`. */
export function refuse(code: keyof typeof ErrorCode, reason?: string): never {
  const words = code.replace(/^object/, "").replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  throw new DosError(ErrorCode[code], reason ?? words.trim());
}

/** What `work` gives, or nothing if AmigaDOS would refuse it. */
export function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof DosError) return undefined;
    throw error;
  }
}

/** Follows the BCPL pointer that is stored at `address`. */
export const bptrAt = (memory: GuestMemory, address: number): number => 4 * memory.long(address);

/** A BCPL string has its length first. AROS also wants a zero after it. */
export const bstr = (text: string): number[] => [text.length, ...latin1Bytes(text), 0];

export const bstrAt = (memory: GuestMemory, address: number): string =>
  address ? latin1Text(memory.read(address + 1, memory.byte(address))) : "";
