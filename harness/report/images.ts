/** The PNGs that show a failure. They are not evidence, and each run replaces its own. */

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pixelmatch from "pixelmatch";
import { type Rgba, sameSize } from "../evidence/pictures.ts";
import { encodePng } from "../evidence/png.ts";
import { shown } from "../files.ts";
import type { Failure } from "../judge/failure.ts";

function difference(expected: Rgba, actual: Rgba): Rgba {
  const data = new Uint8Array(actual.data.length);
  // Its default threshold would miss BRIGHT.
  pixelmatch(expected.data, actual.data, data, actual.width, actual.height, { threshold: 0, includeAA: true });
  return { ...actual, data };
}

export function writeFailureImages(folder: string, { particulars: { pictures } }: Failure, screen: Rgba): string[] {
  const images = new Map([[pictures ? `${pictures.name}.actual` : "screen", screen]]);
  if (pictures?.expected) {
    images.set(`${pictures.name}.expected`, pictures.expected);
    if (sameSize(pictures.expected, screen))
      images.set(`${pictures.name}.difference`, difference(pictures.expected, screen));
  }
  mkdirSync(folder, { recursive: true });
  return [...images].map(([name, image]) => {
    const path = join(folder, `${name}.png`);
    writeFileSync(path, encodePng(image));
    return shown(path);
  });
}
