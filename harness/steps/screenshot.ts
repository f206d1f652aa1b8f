import { InputError } from "../../machines/machine.ts";
import { sha256 } from "../base/files.ts";
import type { Framing } from "../base/framing.ts";
import { describeDifference, pixelHash, type Rgba } from "../base/pictures.ts";
import { fileName, keys, oneOrMore, shorthand, text } from "../base/schema.ts";
import type { Reading, Reference } from "../driver/driver.ts";
import { asFailure, Failure } from "../driver/failure.ts";
import { RasterView } from "../driver/view.ts";
import { isShown } from "../driver/words.ts";
import type { RunContext } from "../judge/context.ts";
import { defineStep } from "../judge/define-step.ts";
import { mayBeOverdrawn } from "./screen/absence.ts";
import { judgePixels } from "./screenshot/pixels.ts";
import { referenceOf, referenceSchema } from "./screenshot/reference.ts";
import { rectangleOf, regionSchema } from "./screenshot/regions.ts";

export interface Screenshot extends Framing {
  readonly name: string;
  readonly oracle?: string;
  readonly reference?: Reference;
}

function compareWithReference({ driver, entry }: RunContext, options: Screenshot, actual: Rgba): void {
  const { name } = options;
  const view = driver.referenceView(options.reference!);
  entry.reference = { program: sha256(options.reference!.build().image), view, pixels: view.shotHash(options) };
  if (entry.reference.pixels === entry.pixels) return;
  // A record has only the hash of a raster.
  const expected = view instanceof RasterView ? undefined : view.shot(options);
  const difference = expected ? describeDifference(expected, actual) : "differs";
  throw new Failure("mismatch", `the reference disagrees with the picture "${name}", which ${difference}`, {
    pictures: { name, expected, actual, framing: options },
  });
}

export const screenshot = defineStep({
  description:
    "Compares the picture with the retained PNG, pixel for pixel, and with its oracle or reference program. Unless it follows a `wait`, it first waits for a picture that is about to become still",
  forms: ["title", "{ name, oracle, reference, region, mask }"],
  schema: shorthand(
    "name",
    keys({
      name: fileName,
      oracle: text.optional(),
      reference: referenceSchema.optional(),
      region: regionSchema.optional(),
      mask: oneOrMore(regionSchema).optional(),
    }),
  ),
  plan({ name, oracle, reference, region, mask }, planner): Screenshot {
    const { model, history } = planner;
    if (history.screenshots.includes(name.toLowerCase()))
      throw new InputError(`there is already a screenshot named "${name}"`);
    planner.note({ screenshots: [...history.screenshots, name.toLowerCase()] });
    return {
      name,
      oracle: oracle && planner.oracle(oracle),
      reference: reference && referenceOf(reference, planner),
      region: region && rectangleOf(region, model),
      mask: mask?.map((each) => rectangleOf(each, model)),
    };
  },
  traits: ({ name }) => ({ checks: true, instant: true, name, remote: ["picture"] }),
  run(context, options) {
    const { name, oracle } = options;
    const { driver, entry } = context;
    // A next step that watches the program may be after the very thing that a pause leads to.
    const next = context.nextActiveStep?.traits;
    const pastPauses = !next || next.givesInput === true || next.expects !== undefined;
    const { shownWords, afterWait, ranRoutine } = context.learnt;
    const words = shownWords?.at(-1);
    const keepsWords = (now: Reading, later: Reading): boolean =>
      words === undefined ||
      !isShown(now.rows, words) ||
      isShown(later.rows, words) ||
      mayBeOverdrawn(context, later, words);
    const wait = {
      isExact: afterWait,
      outlastsPause: pastPauses ? keepsWords : undefined,
      precedesInput: next?.givesInput,
      followsRoutine: ranRoutine,
    };
    asFailure(() => driver.awaitStill(options, wait));
    const view = driver.view(name);
    const actual = asFailure(() => view.shot(options));
    context.pictures.set(name, actual);
    entry.view = view;
    entry.pixels = pixelHash(actual);
    if (oracle) judgePixels(context, name, oracle, actual, options);
    if (options.reference) compareWithReference(context, options, actual);

    const expected = context.expectedPicture(name);
    if (expected === "any") return;
    if (!expected) {
      throw new Failure("error", `no picture "${name}" is retained. Look at this one, then keep it with --update`, {
        pictures: { name, actual, framing: options },
      });
    }
    const difference = describeDifference(expected, actual);
    if (difference)
      throw new Failure("mismatch", `the picture "${name}" ${difference}`, {
        pictures: { name, expected, actual, framing: options },
      });
  },
});
