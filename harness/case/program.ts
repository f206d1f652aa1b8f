/** A program's files, and the changes that variants and controls make to them. */

import { basename, extname, resolve } from "node:path";
import { InputError, type Model, type ProgramFile } from "../../machines/machine.ts";
import { MODELS } from "../../machines/registry.ts";
import { readBytes, readText, shown } from "../files.ts";
import type { WrittenChange } from "./schema.ts";

const extensionOf = (path: string): string => extname(path).toLowerCase();
const extensionsOf = (model: Model): string[] => [...model.listingExtensions, ...model.mediaExtensions];

function unsupported(path: string, models: readonly Model[]): InputError {
  const known = [...new Set(models.flatMap(extensionsOf))].join(", ");
  return new InputError(`${shown(path)}: a program's file must end in one of: ${known}.`);
}

export function defaultModel(path: string): Model {
  const model = MODELS.find((each) => extensionsOf(each).includes(extensionOf(path)));
  if (!model) throw unsupported(path, MODELS);
  return model;
}

export function readProgramFile(model: Model, path: string): ProgramFile {
  if (!extensionsOf(model).includes(extensionOf(path))) throw unsupported(path, [model]);
  return {
    name: shown(path),
    content: model.mediaExtensions.includes(extensionOf(path)) ? readBytes(path) : readText(path),
  };
}

function lineNumbersOf(text: string, part: string): number[] {
  const lines: number[] = [];
  for (let at = text.indexOf(part); at >= 0 && lines.length < 10; at = text.indexOf(part, at + 1)) {
    lines.push(text.slice(0, at).split("\n").length);
  }
  return lines;
}

/** The files at `paths`, replaced and then edited. A change names a file as the case does, or by its last part. */
export function changedProgram(
  model: Model,
  folder: string,
  paths: readonly string[],
  change: WrittenChange,
): ProgramFile[] {
  const indexOf = (name: string): number => {
    const exact = paths.indexOf(resolve(folder, name));
    const [only, second] = exact >= 0 ? [exact] : [...paths.keys()].filter((index) => basename(paths[index]!) === name);
    if (only !== undefined && second === undefined) return only;
    throw new InputError(`${name} is not one file of the program, which is: ${paths.map(shown).join(", ")}.`);
  };

  const replaced = [...paths];
  for (const [name, replacement] of Object.entries(change.replace ?? {}))
    replaced[indexOf(name)] = resolve(folder, replacement);
  const files = replaced.map((path) => readProgramFile(model, path));

  for (const { file, from, to } of change.edit ?? []) {
    const candidates = file === undefined ? [...files.keys()] : [indexOf(file)];
    const places = candidates.flatMap((index) => {
      const { name, content } = files[index]!;
      if (typeof content !== "string")
        throw new InputError(`${name} is not text, so it can be replaced but not edited.`);
      return lineNumbersOf(content, from).map((line) => ({ index, name, content, line }));
    });
    const [place, second] = places;
    if (!place) throw new InputError(`the edit matches no place: "${from}" is not in ${file ?? "the program"}.`);
    if (second) {
      const where = places.map(({ name, line }) => `${name}:${line}`).join(", ");
      throw new InputError(`the edit matches several places: "${from}" is at ${where}. Give more of the text.`);
    }
    files[place.index] = { name: place.name, content: place.content.replace(from, () => to) };
  }
  return files;
}
