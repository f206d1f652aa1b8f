/** CSW files, versions 1 and 2: a whole tape as the lengths of its pulses. */

import { Reader } from "./reader.ts";
import { addSquareWave, squareWave } from "./recordings.ts";
import type { TapeBlock } from "./signal.ts";
import { TapeBlocks } from "./tape-blocks.ts";

export const CSW_SIGNATURE = "Compressed Square Wave\x1a";
const STARTS_HIGH = 0x01;
const ENCODER_NAME_BYTES = 16;

export function readCsw(file: string, content: Uint8Array): TapeBlock[] {
  const reader = new Reader(file, content);
  if (reader.text(CSW_SIGNATURE.length) !== CSW_SIGNATURE) reader.fail("has no signature. It is not a CSW file.");
  const [major, minor] = reader.bytes(2);
  if (major !== 1 && major !== 2) reader.fail(`is of version ${major}.${minor}, and only versions 1 and 2 are known.`);
  const rate = reader.number(major === 1 ? 2 : 4);
  if (major === 2) reader.bytes(4);
  const compression = reader.byte();
  const firstLevel = reader.byte() & STARTS_HIGH;
  reader.bytes(major === 1 ? 3 : reader.byte() + ENCODER_NAME_BYTES);

  reader.begin("the recording");
  const blocks = new TapeBlocks(file);
  addSquareWave(blocks, squareWave(reader, rate, compression), firstLevel);
  return blocks.finish();
}
