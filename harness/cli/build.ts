/** `peekproof build`. */

import { extname, parse, resolve } from "node:path";
import { InputError, type ListingOptions, type Model } from "../../machines/machine.ts";
import { MODELS } from "../../machines/registry.ts";
import { writeOutput } from "../base/files.ts";
import { counted, inert } from "../base/text.ts";
import { checkedListingOptions, endingIn, readProgramFile, takesExtension } from "../program/files.ts";
import { fittedModel } from "../program/machine-choice.ts";

/** Of the machines that take the first file, the one that writes such an output. */
function modelToBuild(path: string, output: string, machine: string | undefined): Model {
  const chosen = fittedModel(path, { machine });
  const takers = machine ? [chosen] : [chosen, ...MODELS.filter((each) => takesExtension(each, path))];
  const written = (model: Model): readonly string[] => model.files.packageExtensions ?? model.files.mediaExtensions;
  const model = takers.find((each) => written(each).includes(extname(output).toLowerCase()));
  if (model) return model;
  const extensions = takers.flatMap(written);
  throw new InputError(`${output}: what is built from ${path} must ${endingIn(extensions)}.`);
}

export function buildProgram(
  paths: readonly string[],
  { output, machine, ...options }: { output: string; machine?: string } & ListingOptions,
): void {
  const { name, ext } = parse(output);
  const model = modelToBuild(paths[0]!, output, machine);
  if (paths.some((path) => resolve(path) === resolve(output)))
    throw new InputError(`${output} is one of the files to build, and would be lost.`);
  const files = paths.map((path) => readProgramFile(model, resolve(path)));
  const bytes = model.files.package(files, name, ext.toLowerCase(), checkedListingOptions(model, files, options));
  writeOutput(output, bytes);
  console.log(inert(`${output}: ${counted(bytes.length, "byte")}`));
}
