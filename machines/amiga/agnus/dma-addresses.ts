/** The addresses that DMA has been given, whole. Agnus keeps only the bits that reach chip RAM, and so misses other RAM. */

import { PAGE_BYTES, PAGES } from "../layout.ts";
import { AudioRegister, CHANNEL_BYTES, CHANNELS } from "../paula/audio.ts";
import * as Reg from "../registers.ts";
import { Bltcon0, Bltcon1, Channel } from "./blitter-registers.ts";

export interface DmaAddress {
  /** Completes "the program gave …". */
  readonly user: string;
  readonly address: number;
}

/** Each has its pointers side by side. */
const DISPLAY_CHANNELS = [
  { user: "the Copper", enable: Reg.Dmacon.copen, first: Reg.COP1LCH, count: 2 },
  { user: "a bitplane", enable: Reg.Dmacon.bplen, first: Reg.BPL1PTH, count: Reg.BITPLANES },
  { user: "a sprite", enable: Reg.Dmacon.spren, first: Reg.SPR0PTH, count: Reg.SPRITES },
] as const;

export class DmaAddresses {
  private readonly written = new Uint16Array(Reg.COLOR00 / 2);
  /** Of those from which any blit has started. */
  private highestOfBlits = 0;

  /** Call with each write to a register below the colours. */
  write(register: number, word: number): void {
    this.written[register >> 1] = word;
    if (register === Reg.BLTSIZE || register === Reg.BLTSIZH) this.startBlit();
  }

  /** The first that is `isWrong`, of the channels that DMACON has `enabled`, and of the blits since this was last asked. */
  find(enabled: number, isWrong: (address: number) => boolean): DmaAddress | undefined {
    const blitted = this.highestOfBlits;
    this.highestOfBlits = 0;
    if (isWrong(blitted)) return { user: "the blitter", address: blitted };
    for (const { user, enable, first, count } of DISPLAY_CHANNELS)
      for (let pointer = 0; pointer < count && enabled & enable; pointer++) {
        const address = this.addressIn(first + 4 * pointer);
        if (isWrong(address)) return { user, address };
      }
    for (let channel = 0; channel < CHANNELS; channel++) {
      const location = Reg.AUD0LCH + channel * CHANNEL_BYTES;
      const address = this.addressIn(location);
      // A loop of one word is how a channel is left quiet.
      const isHeard = this.wordIn(location + AudioRegister.len) !== 1 && this.wordIn(location + AudioRegister.vol) > 0;
      if (enabled & (1 << channel) && isHeard && isWrong(address)) return { user: `audio channel ${channel}`, address };
    }
    return undefined;
  }

  private startBlit(): void {
    // For a line, A's pointer is no address.
    const used = this.wordIn(Reg.BLTCON0) & ~(this.wordIn(Reg.BLTCON1) & Bltcon1.line ? Bltcon0.usea : 0);
    if (used & Bltcon0.usea) this.noteBlit(Channel.a);
    if (used & Bltcon0.useb) this.noteBlit(Channel.b);
    if (used & Bltcon0.usec) this.noteBlit(Channel.c);
    if (used & Bltcon0.used) this.noteBlit(Channel.d);
  }

  private noteBlit(channel: number): void {
    this.highestOfBlits = Math.max(this.highestOfBlits, this.addressIn(Reg.BLTCPTH + 4 * channel));
  }

  private wordIn(register: number): number {
    return this.written[register >> 1]!;
  }

  /** 0 for a number that no memory has as its address. */
  private addressIn(high: number): number {
    const page = this.wordIn(high);
    return page < PAGES ? page * PAGE_BYTES + this.wordIn(high + 2) : 0;
  }
}
