import { resolve } from "node:path";
import { InputError, type Model, type ProgramFile } from "../../machines/machine.ts";
import { loadFittings, modelFor, withFittings } from "../case/machine.ts";
import { isListingFor, readProgramFile } from "../case/program.ts";
import { withSymbols } from "../case/symbol-file.ts";
import { readText, textOf } from "../files.ts";
import { firmwareFor } from "../firmware/store.ts";
import { snapshots } from "../snapshots.ts";
import { known } from "./arguments.ts";
import { Computer } from "./computer.ts";

/** A file's path, or its content with a name whose extension says what it is. */
export type Source = string | { readonly name: string; readonly content: string | Uint8Array };

export interface StartOptions {
  /** Such as `zx81-1k` or `amiga-500,chip=2M`. The default follows from the first file's name. */
  readonly machine?: string;
  /** `instant`, or a raw binary's `ADDRESS[:START]`. */
  readonly load?: string;
  /** The path of your own ROM, or of each of its parts. */
  readonly firmware?: string | readonly string[];
  /** The path of your assembler's symbol file, or of each. */
  readonly symbols?: string | readonly string[];
}

function fileOf(model: Model, source: Source): ProgramFile {
  if (typeof source === "string") return readProgramFile(model, resolve(source));
  const { name, content } = source;
  if (typeof content === "string") return { name, content: textOf(name, Buffer.from(content), true) };
  const bytes = new Uint8Array(content);
  return { name, content: isListingFor(model, name) ? textOf(name, bytes, model.dropsComments) : bytes };
}

export function fittedModel([first]: readonly Source[], { machine, load }: StartOptions): Model {
  if (first === undefined) throw new InputError("a program needs at least one file.");
  return withFittings(modelFor(typeof first === "string" ? first : first.name, machine), loadFittings(load));
}

/** Builds, loads and starts a program. The computer stands at frame 0. */
export async function start(program: Source | readonly Source[], options: StartOptions = {}): Promise<Computer> {
  known(options, "machine", "load", "firmware", "symbols");
  const sources = [program].flat();
  const model = fittedModel(sources, options);
  const symbolFiles = [options.symbols ?? []].flat().map((name) => ({ name, text: readText(resolve(name)) }));
  const built = withSymbols(model.build(sources.map((source) => fileOf(model, source))), symbolFiles);
  const firmware = await firmwareFor(model, options.firmware === undefined ? undefined : [options.firmware].flat());
  return new Computer(model, built, model.start(firmware, built, snapshots));
}
