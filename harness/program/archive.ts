/** Finds the program in a `.zip` or a `.gz`. What comes out is named as if the archive were a folder. */

import { statSync } from "node:fs";
import { basename, extname } from "node:path";
import { InputError, type Model } from "../../machines/machine.ts";
import { gunzipped, isGzip, startsWith } from "../../machines/unpack.ts";
import { refuseWrongFile } from "./wrong-file.ts";
import { type ZipEntry, zipEntries } from "./zip.ts";

export interface NamedBytes {
  readonly name: string;
  readonly content: Uint8Array;
}

export const ARCHIVE_EXTENSIONS = [".zip", ".gz"];
const ARCHIVE_IN_PATH = /\.(zip|gz)(?=[\\/])/gi;
/** Notes, loading screens and data have these more often than programs do. */
const COMPANION_EXTENSIONS = [".txt", ".asc", ".scr", ".bin"];
/** README and SETUP.EXE have these too, so only the content can tell. */
const VAGUE_EXTENSIONS = ["", ".exe"];
/** What macOS and others add to an archive. */
const HIDDEN = /(^|\/)(\.|__MACOSX\/)/;
const NAMES_SHOWN = 20;
const GzipHeader = { flags: 3, bytes: 10, hasExtra: 0x04, hasName: 0x08, longestName: 255 } as const;

export const extensionOf = (path: string): string => extname(path).toLowerCase();
export const extensionsOf = ({ files }: Model): string[] => [...files.listingExtensions, ...files.mediaExtensions];
export const withoutGz = (path: string): string => path.replace(/\.gz$/i, "");

const takes = (models: readonly Model[], path: string): boolean =>
  models.some((model) => extensionsOf(model).includes(extensionOf(path)));

const archiveEnds = (path: string): number[] =>
  [...path.matchAll(ARCHIVE_IN_PATH)].map((found) => found.index + found[0].length);

/** The file on disk that holds `path`: the archive that it leads into, or else itself. */
export function outerPath(path: string): string {
  const isFolder = (end: number): boolean =>
    statSync(path.slice(0, end), { throwIfNoEntry: false })?.isDirectory() ?? false;
  return path.slice(
    0,
    archiveEnds(path).find((end) => !isFolder(end)),
  );
}

/** As `outerPath`, for a file that was given as bytes. */
export const outerName = ({ name, content }: NamedBytes): string =>
  startsWith(content, "PK") ? name.slice(0, archiveEnds(name).at(-1)) : name;

function namesOf(entries: readonly ZipEntry[]): string {
  const more = entries.length > NAMES_SHOWN ? ` and ${entries.length - NAMES_SHOWN} more` : "";
  return (
    (entries
      .slice(0, NAMES_SHOWN)
      .map(({ path }) => path)
      .join(", ") || "nothing") + more
  );
}

function isProgram({ path, read }: ZipEntry, models: readonly Model[]): boolean {
  const name = withoutGz(path);
  if (!takes(models, name) || COMPANION_EXTENSIONS.includes(extensionOf(name))) return false;
  if (!VAGUE_EXTENSIONS.includes(extensionOf(name))) return true;
  const content = read();
  return models.some(({ files }) => files.recognises?.(content, path));
}

function onlyProgram(archive: string, entries: readonly ZipEntry[], models: readonly Model[]): ZipEntry {
  const programs = entries.length === 1 ? entries : entries.filter((entry) => isProgram(entry, models));
  if (programs.length === 1) return programs[0]!;
  const choice = ({ path }: ZipEntry): string => ` To choose one, name it as in ${archive}/${path}.`;
  if (programs.length > 1)
    throw new InputError(`${archive} holds ${programs.length} programs: ${namesOf(programs)}.${choice(programs[0]!)}`);
  const possible = entries.find(({ path }) => COMPANION_EXTENSIONS.includes(extensionOf(path)) && takes(models, path));
  const machine = models.length === 1 ? ` for the ${models[0]!.name}` : "";
  throw new InputError(
    `${archive} holds no file that is plainly a program${machine}. It has: ${namesOf(entries)}.${possible ? choice(possible) : ""}`,
  );
}

function fromZip({ name, content }: NamedBytes, inner: string, models: readonly Model[]): NamedBytes {
  if (!startsWith(content, "PK")) refuseWrongFile(name, content, false);
  const entries = zipEntries(name, content);
  const visible = entries.filter(({ path }) => !HIDDEN.test(path));
  const chosen = inner ? entries.find(({ path }) => path === inner) : onlyProgram(name, visible, models);
  if (!chosen) throw new InputError(`${name} has no file ${inner}. It has: ${namesOf(visible)}.`);
  return { name: `${name}/${chosen.path}`, content: chosen.read() };
}

/** The name that the file had when it was packed, if gzip kept it. */
function storedName(packed: Uint8Array): string {
  const flags = packed[GzipHeader.flags]! & (GzipHeader.hasExtra | GzipHeader.hasName);
  if (!isGzip(packed) || flags !== GzipHeader.hasName) return "";
  const field = packed.subarray(GzipHeader.bytes, GzipHeader.bytes + GzipHeader.longestName);
  return basename(new TextDecoder().decode(field).split("\0")[0]!);
}

/** A file that neither its names nor its content tell keeps the name `.gz`, which is an Amiga's disk. */
function fromGzip({ name, content: packed }: NamedBytes, models: readonly Model[]): NamedBytes {
  // A browser may unpack a download and leave its name.
  const content = isGzip(packed) ? gunzipped(name, packed) : packed;
  const stem = basename(withoutGz(name));
  const inner =
    [stem, storedName(packed)].find((each) => extensionOf(each) !== "" && takes(models, each)) ??
    (models.some(({ files }) => files.recognises?.(content, stem)) ? stem : undefined);
  return { name: inner === undefined ? name : `${name}/${inner}`, content };
}

/** The program for one of `models` in `file`, or the one at `inner`. A file that is no archive is itself. */
export function programIn(file: NamedBytes, inner: string, models: readonly Model[]): NamedBytes {
  const found = extensionOf(file.name) === ".zip" ? fromZip(file, inner.replaceAll("\\", "/"), models) : file;
  if (extensionOf(found.name) === ".gz") return fromGzip(found, models);
  return isGzip(found.content) ? { ...found, content: gunzipped(found.name, found.content) } : found;
}
