/** Follows every instruction, to say where a crash came from. */

import type { Trail } from "../../machine.ts";
import type { Z80 } from "../../z80/z80.ts";

const ADDRESS_SPACE = 0x10000;
const LONGEST_INSTRUCTION_BYTES = 4;
/** Both machines' RAM starts here. */
const RAM_START = 0x4000;
/** Where the CPU goes of itself: the vectors of INT in mode 1, and of NMI. */
const VECTORS = [0x38, 0x66];

export class TrailRecorder {
  private trail: Trail | undefined;
  private before: Trail | undefined;

  /** `isProgram` is false of an address that the hardware runs for its own ends. */
  constructor(
    z80: Z80,
    private readonly crashed: () => boolean,
    private readonly line: () => number | undefined,
    isProgram: (address: number) => boolean,
  ) {
    for (let address = 0; address < ADDRESS_SPACE; address++)
      if (isProgram(address)) z80.listen(address, () => void this.passing(address));
  }

  /** A reset is noticed at the instruction after the one that caused it. */
  end(isReset: boolean): Trail | undefined {
    return isReset ? this.before : this.trail;
  }

  private passing(address: number): void {
    if (this.crashed()) return;
    const last = this.trail;
    const follows = (from = -1): boolean => address > from && address - from <= LONGEST_INSTRUCTION_BYTES;
    let jump = last?.jump;
    if (last && last.culprit >= RAM_START) {
      if (!follows(last.culprit) && !VECTORS.includes(address)) jump = { from: last.culprit, to: address };
    } else if (address >= RAM_START && !follows(last?.inRam)) jump = undefined;
    this.before = last;
    this.trail = {
      culprit: address,
      inRam: address >= RAM_START ? address : last?.inRam,
      jump,
      line: this.line(),
    };
  }
}
