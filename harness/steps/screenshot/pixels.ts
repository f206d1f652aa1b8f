/** A screenshot's oracle, which says what colour each pixel should be. */

import { type Framing, isFramed, isMasked } from "../../base/framing.ts";
import { describeDifference, differingPixels, type Rgba } from "../../base/pictures.ts";
import { Failure } from "../../driver/failure.ts";
import type { RunContext } from "../../judge/context.ts";
import { GuestReader } from "../../judge/guest-reader.ts";
import { describe } from "../../judge/oracle.ts";

const WHITE = 0xffffff;

const colourAt = ({ data }: Rgba, pixel: number): string =>
  `#${Buffer.from(data.subarray(4 * pixel, 4 * pixel + 3)).toString("hex")}`;

export function judgePixels(context: RunContext, name: string, oracle: string, actual: Rgba, framing: Framing): void {
  const { oracles, entry } = context;
  const { width, height } = actual;
  const guest = new GuestReader(context, `the oracle ${oracle}`, isFramed(framing) ? undefined : actual);
  // A pixel that is not judged stays as it was observed.
  const expected = { width, height, data: new Uint8Array(actual.data) };
  const canvas = new DataView(expected.data.buffer);
  let judged = 0;

  const paint = (colourOf: (x: number, y: number) => unknown): void => {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const colour = isMasked(framing, x, y) ? undefined : colourOf(x, y);
        if (colour === undefined) continue;
        if (typeof colour !== "number" || colour !== (colour & WHITE))
          throw guest.error(`gave ${describe(colour)} for (${x}, ${y}), which is neither 0xRRGGBB nor undefined`);
        canvas.setUint32(4 * (y * width + x), (colour << 8) | 0xff);
        judged++;
      }
    }
  };
  guest.lend((argument) => {
    const [answer] = oracles.call(oracle, [[{ ...argument, width, height }]]);
    if (typeof answer !== "function")
      throw guest.error(`returned ${describe(answer)}, and must give a function from x and y to 0xRRGGBB`);
    oracles.running(oracle, () => paint(answer as () => unknown));
  });
  if (judged === 0) throw guest.error("checks nothing: it gave undefined for every pixel");
  entry.pixelsJudged = judged;

  const [first] = differingPixels(expected, actual);
  if (first === undefined) return;
  const difference = describeDifference(expected, actual);
  throw new Failure("mismatch", `${guest.oracle} disagrees with the picture "${name}", which ${difference}`, {
    expected: colourAt(expected, first),
    observed: colourAt(actual, first),
    pictures: { name, expected, actual, framing },
  });
}
