import { InputError, type Model } from "./machine.ts";
import { spectrum48k } from "./spectrum/model.ts";

/** Where several take a file extension, the first is its default. */
export const MODELS: readonly Model[] = [spectrum48k];

export function modelNamed(name: string): Model {
  const model = MODELS.find((each) => each.name === name);
  if (model) return model;
  throw new InputError(
    `there is no machine "${name}". The machines are: ${MODELS.map((each) => each.name).join(", ")}.`,
  );
}
