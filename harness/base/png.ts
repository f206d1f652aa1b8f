import { constants } from "node:zlib";
import { PNG } from "pngjs";
import { InputError } from "../../machines/machine.ts";
import { readBytes, shown } from "./files.ts";
import type { Rgba } from "./pictures.ts";

/** Flat colours pack well unfiltered. With the alpha channel kept too, pngjs need not go over each pixel in JavaScript. */
const UNFILTERED = { filterType: 0, deflateStrategy: constants.Z_DEFAULT_STRATEGY, deflateLevel: 6 };
const SIZE_OFFSET = 16;
const MOST_PIXELS = 4096 * 4096;

export function encodePng({ width, height, data }: Rgba): Buffer {
  const image = { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.length) } as PNG;
  return PNG.sync.write(image, UNFILTERED);
}

export function readPng(path: string): Rgba {
  const bytes = Buffer.from(readBytes(path));
  try {
    if (bytes.readUInt32BE(SIZE_OFFSET) * bytes.readUInt32BE(SIZE_OFFSET + 4) > MOST_PIXELS)
      throw new Error("it is too large, or no PNG");
    return PNG.sync.read(bytes);
  } catch (error) {
    throw new InputError(`${shown(path)} cannot be read as a picture: ${(error as Error).message}`);
  }
}
