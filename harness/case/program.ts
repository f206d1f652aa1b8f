/** A program's files, and the machine that they are for. */

import { existsSync } from "node:fs";
import { extname } from "node:path";
import { InputError, type ListingOptions, type Model, type ProgramFile } from "../../machines/machine.ts";
import { MODELS } from "../../machines/registry.ts";
import { readBytes, readText, shown } from "../files.ts";
import { LIMITS } from "../limits.ts";

const extensionOf = (path: string): string => extname(path).toLowerCase();
const extensionsOf = (model: Model): string[] => [...model.listingExtensions, ...model.mediaExtensions];

/** Completes "must …". */
export function endingIn(extensions: readonly string[]): string {
  const named = [...new Set(extensions)].filter(Boolean).join(", ");
  return `end in one of: ${named}${extensions.includes("") ? "; or have no extension" : ""}`;
}

const unsupported = (path: string, models: readonly Model[]): InputError =>
  new InputError(`${shown(path)}: a program's file must ${endingIn(models.flatMap(extensionsOf))}.`);

export const isListingFor = (model: Model, path: string): boolean =>
  model.listingExtensions.includes(extensionOf(path));

export const takesExtension = (model: Model, path: string): boolean => extensionsOf(model).includes(extensionOf(path));

/** Some media can be called anything, such as `game.v2`, and some say which of a family they are for. */
const recognises = (model: Model, path: string): boolean =>
  model.recognises !== undefined && existsSync(path) && model.recognises(readBytes(path), path);

export function defaultModel(path: string): Model {
  const isListing = MODELS.some((each) => isListingFor(each, path));
  const model =
    MODELS.find((each) => !isListing && recognises(each, path)) ?? MODELS.find((each) => takesExtension(each, path));
  if (!model) throw unsupported(path, MODELS);
  return model;
}

export function readProgramFile(model: Model, path: string): ProgramFile {
  if (!takesExtension(model, path) && !recognises(model, path)) throw unsupported(path, [model]);
  return {
    name: shown(path),
    content: isListingFor(model, path) ? readText(path, LIMITS.textBytes, model.dropsComments) : readBytes(path),
  };
}

/** Refuses an option that would have no effect. */
export function checkedListingOptions(
  model: Model,
  files: readonly ProgramFile[],
  options: ListingOptions,
): ListingOptions {
  const { dialect, autostart } = options;
  const isBasic = model.list && files.some(({ content }) => typeof content === "string");
  if (isBasic || (dialect ?? autostart) === undefined) return { dialect, autostart };
  throw new InputError(
    `${dialect ? "a dialect" : "an autostart line"} is for listings of Sinclair BASIC, and ${files[0]!.name} is not one.`,
  );
}
