/** `peekproof list`: a saved program as a listing. */

import { resolve } from "node:path";
import { InputError } from "../../machines/machine.ts";
import { readProgramFile } from "../program/files.ts";
import { fittedModel } from "../program/machine-choice.ts";

export function listProgram(path: string, { machine }: { machine?: string }): void {
  const model = fittedModel(resolve(path), { machine });
  const { name, content } = readProgramFile(model, resolve(path));
  if (typeof content === "string") throw new InputError(`${name} is a listing already.`);
  if (!model.language?.list) throw new InputError(`${name} is for the ${model.name}, whose programs cannot be listed.`);
  process.stdout.write(model.language.list(name, content));
}
