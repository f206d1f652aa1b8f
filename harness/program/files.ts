/** A program's files, and the machine that they are for. */

import { existsSync } from "node:fs";
import { extname, resolve } from "node:path";
import type { Program } from "../../machines/machine.ts";
import { InputError, type ListingOptions, type Model, type ProgramFile } from "../../machines/machine.ts";
import { MODELS } from "../../machines/registry.ts";
import { readBytes, readText, shown, textOf } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";

/** A file's path, or its content with a name whose extension says what it is. */
export type Source = string | ProgramFile;

const extensionOf = (path: string): string => extname(path).toLowerCase();
const extensionsOf = (model: Model): string[] => [...model.files.listingExtensions, ...model.files.mediaExtensions];

/** Completes "must …". */
export function endingIn(extensions: readonly string[]): string {
  const named = [...new Set(extensions)].filter(Boolean).join(", ");
  return `end in one of: ${named}${extensions.includes("") ? "; or have no extension" : ""}`;
}

const unsupported = (path: string, models: readonly Model[]): InputError =>
  new InputError(`${shown(path)}: a program's file must ${endingIn(models.flatMap(extensionsOf))}.`);

export const isListingFor = (model: Model, path: string): boolean =>
  model.files.listingExtensions.includes(extensionOf(path));

export const takesExtension = (model: Model, path: string): boolean => extensionsOf(model).includes(extensionOf(path));

/** Some media can be called anything, such as `game.v2`, and some say which of a family they are for. */
function recognises({ files }: Model, source: Source): boolean {
  if (!files.recognises) return false;
  if (typeof source === "string") return existsSync(source) && files.recognises(readBytes(source), source);
  return typeof source.content !== "string" && files.recognises(source.content, source.name);
}

export function defaultModel(source: Source): Model {
  const path = typeof source === "string" ? source : source.name;
  const isListing = MODELS.some((each) => isListingFor(each, path));
  const model =
    MODELS.find((each) => !isListing && recognises(each, source)) ?? MODELS.find((each) => takesExtension(each, path));
  if (!model) throw unsupported(path, MODELS);
  return model;
}

export function readProgramFile(model: Model, path: string): ProgramFile {
  if (!takesExtension(model, path) && !recognises(model, path)) throw unsupported(path, [model]);
  return {
    name: shown(path),
    content: isListingFor(model, path) ? readText(path, LIMITS.textBytes, model.files.dropsComments) : readBytes(path),
  };
}

export function programFileOf(model: Model, source: Source): ProgramFile {
  if (typeof source === "string") return readProgramFile(model, resolve(source));
  const { name, content } = source;
  if (typeof content === "string") return { name, content: textOf(name, Buffer.from(content), true) };
  const bytes = new Uint8Array(content);
  return { name, content: isListingFor(model, name) ? textOf(name, bytes, model.files.dropsComments) : bytes };
}

export const isSameProgram = (one: Program, other: Program): boolean => Buffer.compare(one.image, other.image) === 0;

/** Refuses an option that would have no effect. */
export function checkedListingOptions(
  model: Model,
  files: readonly ProgramFile[],
  options: ListingOptions,
): ListingOptions {
  const { dialect, autostart } = options;
  const isBasic = model.language?.list && files.some(({ content }) => typeof content === "string");
  if (isBasic || (dialect ?? autostart) === undefined) return { dialect, autostart };
  throw new InputError(
    `${dialect ? "a dialect" : "an autostart line"} is for listings of Sinclair BASIC, and ${files[0]!.name} is not one.`,
  );
}
