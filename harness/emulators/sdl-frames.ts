/** Pictures from an emulator that has no window: SDL's dummy driver can save all that it is shown, as BMP files. */

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Rgba } from "../base/pictures.ts";
import type { EmulatorProcess } from "./process.ts";

export const SAVE_FRAMES = { SDL_VIDEO_DUMMY_SAVE_FRAMES: "1" };

const MS_BETWEEN_LOOKS = 10;
const PATIENCE_MS = 30_000;
const BMP = { size: 2, pixels: 10, width: 18, height: 22, bitsPerPixel: 28, headerBytes: 54 };

/** SDL writes the bottom row first, each pixel as blue, green and red, and each row as whole long words. */
function decodeBmp(file: Buffer): Rgba {
  const [width, height] = [file.readInt32LE(BMP.width), file.readInt32LE(BMP.height)];
  const pixelBytes = file.readUInt16LE(BMP.bitsPerPixel) / 8;
  const rowBytes = 4 * Math.ceil((width * pixelBytes) / 4);
  const data = Buffer.alloc(4 * width * height, 0xff);
  for (let y = 0; y < height; y++) {
    const row = file.readUInt32LE(BMP.pixels) + (height - 1 - y) * rowBytes;
    for (let x = 0; x < width; x++) data.writeUIntBE(file.readUIntLE(row + x * pixelBytes, 3), 4 * (y * width + x), 3);
  }
  return { width, height, data };
}

const isWhole = (file: Buffer): boolean => file.length > BMP.headerBytes && file.length === file.readUInt32LE(BMP.size);

export class SavedFrames {
  constructor(private readonly process: EmulatorProcess) {}

  /** Removes all but the newest, and gives its path. */
  discardOld(): string | undefined {
    const names = readdirSync(this.process.folder).filter((name) => name.endsWith(".bmp"));
    const paths = names.sort().map((name) => this.process.path(name));
    for (const path of paths.slice(0, -1)) rmSync(path);
    return paths.at(-1);
  }

  /** The emulator must be paused. Drawing is on a thread of its own, which `redraw` makes draw the last frame again. */
  async latest(redraw: () => void): Promise<Rgba> {
    const numberOf = (path: string | undefined): number => Number(/(\d+)\.bmp$/.exec(path ?? "")?.[1] ?? 0);
    // The one after the newest may have been begun before the pause.
    const wanted = numberOf(this.discardOld()) + 2;
    for (let waited = 0; waited < PATIENCE_MS; waited += MS_BETWEEN_LOOKS) {
      const newest = this.discardOld();
      if (numberOf(newest) < wanted) redraw();
      else {
        const file = readFileSync(newest!);
        if (isWhole(file)) return decodeBmp(file);
      }
      await sleep(MS_BETWEEN_LOOKS);
      this.process.requireRunning();
    }
    throw this.process.error("drew no picture");
  }
}
