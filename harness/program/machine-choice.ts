/** The machine that a case or a command asks for. */

import { InputError, type Model } from "../../machines/machine.ts";
import { modelNamed } from "../../machines/registry.ts";
import type { Source } from "./files.ts";
import { defaultModel } from "./files.ts";

/** A `name` if there is one, and the fittings. */
export type MachineChoice = Readonly<Record<string, string>>;

/** Reads `amiga-500,chip=2M`. */
export function parseMachine(text: string): MachineChoice {
  const parts = text.split(",").map((part) => part.split("=").map((word) => word.trim()));
  const pairs = parts.map((part, index) => (index === 0 && part.length === 1 ? ["name", ...part] : part));
  const choice = Object.fromEntries(pairs);
  if (pairs.some((pair) => pair.length !== 2 || pair.includes("")) || Object.keys(choice).length < pairs.length)
    throw new InputError(`"${text}" is not a machine: write its name, and then each fitting once, as NAME,KEY=VALUE.`);
  return choice;
}

/** `load` is short for fittings. It is a way to load, such as `instant`, or a raw binary's ADDRESS[:START]. */
export function loadFittings(
  load: string | { readonly at: string; readonly start?: string } | undefined,
): MachineChoice {
  if (load === undefined) return {};
  if (typeof load !== "string") return { origin: load.at, entry: load.start ?? load.at };
  const [, at, start] = /^([\d$][^:]*)(?::(.*))?$/.exec(load) ?? [];
  return at === undefined ? { load } : loadFittings({ at, start });
}

/** With no name, the machine follows from the program's first file. */
export function chosenModel({ name, ...fittings }: MachineChoice, first: Source): Model {
  return withFittings(name === undefined ? defaultModel(first) : modelNamed(name), fittings);
}

export function withFittings(model: Model, fittings: MachineChoice): Model {
  const [fitting] = Object.keys(fittings);
  if (fitting === undefined) return model;
  if (!model.fitted)
    throw new InputError(`the ${model.name} has no fittings to choose, so "${fitting}" cannot be set.`);
  return model.fitted(fittings);
}

/** For a command or the library: the machine that was named as `--machine` takes it, or else the file's default. */
export const fittedModel = (first: Source, { machine, load }: { machine?: string; load?: string }): Model =>
  withFittings(chosenModel(machine === undefined ? {} : parseMachine(machine), first), loadFittings(load));
