/** Gary's address decoding, and the RAM and ROM behind it. */

import { forgetCached } from "../m68000/mc68020/cache.ts";
import { InputError, type Region } from "../machine.ts";
import { createMemory } from "../wasm/module.ts";
import { type Fittings, KIB, MIB, SLOW_START } from "./fittings.ts";
import { PAGE_BYTES, PAGE_TABLE, PAGES, Page, RAM, ROM, ROM_BYTES, SHARED_BYTES } from "./layout.ts";

const CHIP_WINDOW_BYTES = 2 * MIB;
const HALF_ROM_BYTES = ROM_BYTES / 2;
export const KICKSTART_START = 0xf80000;
export const EXTENDED_ROM_START = 0xe00000;
export const CUSTOM_START = 0xdf0000;
/** Up to here, addresses with no slow RAM behind them reach the custom chips. Exec sizes the RAM by that. */
export const SLOW_WINDOW_END = 0xd80000;

export const CIAS: Region = { start: 0xa00000, end: 0xc00000 };
/** Among the CIAs' addresses, A12 low selects CIA-A on the low byte, and A13 low CIA-B on the high byte. */
export const NOT_CIA_A = 0x1000;
export const NOT_CIA_B = 0x2000;
export const isCia = (address: number): boolean => address >= CIAS.start && address < CIAS.end;

const ROM_SIZES = [256 * KIB, 512 * KIB, MIB];
const ENCRYPTED_MARK = "AMIROMTYPE1";
const JMP_ABSOLUTE = 0x4ef9;

/** The extended ROM and then the Kickstart, 512K each. A smaller ROM repeats, as it does in its socket. */
export function romImage(firmware: Uint8Array): Uint8Array {
  if (String.fromCharCode(...firmware.subarray(0, ENCRYPTED_MARK.length)) === ENCRYPTED_MARK)
    throw new InputError("the ROM is an encrypted Amiga Forever file. Decrypt it with its rom.key first.");
  if (!ROM_SIZES.includes(firmware.length)) {
    throw new InputError(
      `the ROM has ${firmware.length} bytes. An Amiga's has 262144 or 524288, or 1048576 with an extended ROM.`,
    );
  }
  const image = new Uint8Array(ROM_BYTES);
  for (let at = 0; at < ROM_BYTES; at += firmware.length) image.set(firmware, at);
  const view = new DataView(image.buffer);
  // A ROM begins with a word of identification, and then a jump that doubles as the reset vector. An extended ROM's
  // goes only to the Kickstart's.
  const startsUp = (half: number): boolean =>
    view.getUint16(half + 2) === JMP_ABSOLUTE && view.getUint32(half + 4) > KICKSTART_START + 2;
  if (startsUp(0) && !startsUp(HALF_ROM_BYTES)) {
    image.set(firmware.subarray(HALF_ROM_BYTES));
    image.set(firmware.subarray(0, HALF_ROM_BYTES), HALF_ROM_BYTES);
  }
  if (startsUp(HALF_ROM_BYTES)) return image;
  const swapped = view.getUint16(HALF_ROM_BYTES + 2, true) === JMP_ABSOLUTE;
  throw new InputError(
    swapped
      ? "the ROM's bytes are swapped, as for an EPROM burner."
      : "the ROM has no reset vector of its own: it is not a Kickstart.",
  );
}

/** Copies between the 68000's byte order and the host's. Both arrays start at an even address. */
function copySwapped(from: Uint8Array, to: Uint8Array): void {
  const source = new Uint32Array(from.buffer, from.byteOffset, from.length / 4);
  const target = new Uint32Array(to.buffer, to.byteOffset, from.length / 4);
  for (let at = 0; at < source.length; at++) {
    const pair = source[at]!;
    target[at] = ((pair & 0x00ff00ff) << 8) | ((pair >>> 8) & 0x00ff00ff);
  }
}

export class Memory {
  readonly linear: WebAssembly.Memory;
  /** Chip, slow and fast RAM, one after the other. */
  readonly ram: Uint8Array;
  /** What DMA sees: words, by half their address. */
  readonly chip: Uint16Array;
  private readonly bytes: Uint8Array;
  private readonly pages: Int32Array;
  private readonly shared: Int32Array;

  constructor(
    private readonly fittings: Fittings,
    rom: Uint8Array,
  ) {
    const { chip, slow, fast } = fittings;
    this.linear = createMemory(RAM + chip + slow + fast);
    const { buffer } = this.linear;
    this.bytes = new Uint8Array(buffer);
    this.ram = this.bytes.subarray(RAM);
    this.chip = new Uint16Array(buffer, RAM, chip / 2);
    this.shared = new Int32Array(buffer, 0, SHARED_BYTES / 4);
    this.pages = new Int32Array(buffer, PAGE_TABLE, PAGES).fill(Page.device);
    copySwapped(rom, this.bytes.subarray(ROM));

    this.map(SLOW_START, SLOW_WINDOW_END - SLOW_START, 0, Page.device | Page.chipBus);
    this.map(SLOW_START, slow, RAM + chip, Page.chipBus);
    this.map(CUSTOM_START, PAGE_BYTES, 0, Page.device | Page.chipBus);
    this.map(EXTENDED_ROM_START, HALF_ROM_BYTES, ROM, Page.readOnly);
    this.map(KICKSTART_START, HALF_ROM_BYTES, ROM + HALF_ROM_BYTES, Page.readOnly);
  }

  /** After a reset the ROM lies over chip RAM, so that the CPU finds its first vectors there. */
  setOverlay(overlaid: boolean): void {
    const { chip } = this.fittings;
    for (let at = 0; at < CHIP_WINDOW_BYTES; at += chip) this.map(at, chip, RAM, Page.chipBus);
    if (overlaid) this.map(0, HALF_ROM_BYTES, ROM + HALF_ROM_BYTES, Page.readOnly);
  }

  setFastRam(start: number, present: boolean): void {
    const { chip, slow, fast } = this.fittings;
    this.map(start, fast, RAM + chip + slow, present ? 0 : Page.device);
  }

  isCustom(address: number): boolean {
    return (this.pageOf(address) & Page.chipBus) !== 0;
  }

  isRom(address: number): boolean {
    return (this.pageOf(address) & Page.readOnly) !== 0;
  }

  isRam(address: number): boolean {
    return this.offsetOf(address) >= RAM;
  }

  /** Slow RAM or fast. */
  isOtherRam(address: number): boolean {
    return address >= CHIP_WINDOW_BYTES && this.isRam(address);
  }

  // What follows takes no time and has no effect on any device, whose registers read as zero.

  read(address: number, length: number): Uint8Array {
    const start = address & ~3;
    const whole = new Uint8Array((address + length - start + 3) & ~3);
    for (let done = 0; done < whole.length; ) {
      const at = this.offsetOf(start + done);
      const part = Math.min(whole.length - done, PAGE_BYTES - ((start + done) % PAGE_BYTES));
      if (at >= 0) copySwapped(this.bytes.subarray(at, at + part), whole.subarray(done));
      done += part;
    }
    return whole.subarray(address - start, address - start + length);
  }

  write(address: number, bytes: ArrayLike<number>): void {
    if (this.fittings.cpu === "68020") forgetCached(this.shared, address, bytes.length);
    for (let index = 0; index < bytes.length; index++) {
      const at = this.offsetOf(address + index);
      if (at >= RAM) this.bytes[at ^ 1] = bytes[index]!;
    }
  }

  /** One of the machine's regions of RAM, in place. */
  swappedRam({ start, end }: Region): Uint8Array {
    const { chip, slow } = this.fittings;
    return this.ram.subarray(start === 0 ? 0 : start === SLOW_START ? chip : chip + slow).subarray(0, end - start);
  }

  byte(address: number): number {
    const at = this.offsetOf(address);
    return at < 0 ? 0 : this.bytes[at ^ 1]!;
  }

  word(address: number): number {
    return (this.byte(address) << 8) | this.byte(address + 1);
  }

  long(address: number): number {
    return this.word(address) * 0x10000 + this.word(address + 2);
  }

  /** Its entry in the page table. */
  pageOf(address: number): number {
    return this.pages[(address >>> 16) % PAGES]!;
  }

  private offsetOf(address: number): number {
    const page = this.pageOf(address);
    return page & Page.device ? -1 : (page & -PAGE_BYTES) | (address & (PAGE_BYTES - 1));
  }

  private map(start: number, bytes: number, offset: number, kind: number): void {
    for (let done = 0; done < bytes; done += PAGE_BYTES)
      this.pages[(start + done) / PAGE_BYTES] = (offset + done) | kind;
  }
}
