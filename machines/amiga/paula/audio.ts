/** Audio DMA and its interrupts, to the nearest line. No sound is made. */

import { type ChipBus, type DmaControl, FIRST_AUDIO_SLOT } from "../agnus/dma.ts";
import { AUD0LCH, Dmacon, withHalf } from "../registers.ts";
import { Interrupt, type Interrupts } from "./interrupts.ts";

const CHANNELS = 4;
const AudioRegister = { len: 4, per: 6, dat: 10 } as const;
/** ADKCON's USE0P1: channel 0's words are channel 1's periods. The other channels' bits follow it. */
const MODULATES_PERIOD = 0x10;

interface Channel {
  location: number;
  length: number;
  period: number;
  pointer: number;
  wordsLeft: number;
  /** Until the word in hand, which is two samples, has been played. */
  ticksLeft: number;
  byDma: boolean;
}

interface Pins {
  readonly bus: ChipBus;
  readonly dma: DmaControl;
  readonly interrupts: Interrupts;
  readonly control: { readonly adkcon: number };
}

const ticksPerWord = ({ period }: Channel): number => 2 * (period || 0x10000);

export class Audio {
  private readonly channels: Channel[] = Array.from({ length: CHANNELS }, () => ({
    location: 0,
    length: 0,
    period: 0,
    pointer: 0,
    wordsLeft: 0,
    ticksLeft: 0,
    byDma: false,
  }));
  /** A bit for each channel that is not idle. */
  private playing = 0;

  constructor(private readonly pins: Pins) {}

  write(register: number, word: number): void {
    const number = (register - AUD0LCH) >> 4;
    const channel = this.channels[number]!;
    const which = register & 15;
    if (which < AudioRegister.len) channel.location = withHalf(channel.location, register, word);
    else if (which === AudioRegister.len) channel.length = word;
    else if (which === AudioRegister.per) channel.period = word;
    else if (which === AudioRegister.dat && !(this.playing & (1 << number))) this.playByHand(number);
  }

  beginLine(lineTicks: number): void {
    const enabled = this.pins.dma.enabled & (Dmacon.aud0en * 15);
    if ((enabled | this.playing) === 0) return;
    for (let number = 0; number < CHANNELS; number++) {
      const bit = 1 << number;
      const channel = this.channels[number]!;
      if (this.playing & bit) {
        channel.ticksLeft -= lineTicks;
        if (channel.ticksLeft > 0) continue;
        // A channel notices that its DMA is off only at the end of a word, which is why players wait before a new note.
        if (enabled & bit) this.fetch(number);
        else this.playByHand(number);
      } else if (enabled & bit) {
        this.playing |= bit;
        // Playing starts only when a second fetch has filled the buffer.
        channel.ticksLeft = lineTicks;
        channel.byDma = false;
        this.fetch(number);
      }
    }
  }

  /** The interrupt comes as the location and length are latched: on starting, and with the fetch of the last word. */
  private fetch(number: number): void {
    const { bus, control } = this.pins;
    const channel = this.channels[number]!;
    if (!channel.byDma) this.latch(number);
    channel.byDma = true;
    bus.take(FIRST_AUDIO_SLOT + 2 * number);
    const word = bus.read(channel.pointer);
    const modulated = this.channels[number + 1];
    if (modulated && control.adkcon & (MODULATES_PERIOD << number)) modulated.period = word;
    channel.pointer += 2;
    // There is one slot in a line, so a period below 114 cannot be kept up.
    channel.ticksLeft = Math.max(channel.ticksLeft + ticksPerWord(channel), 0);
    if (--channel.wordsLeft === 0) this.latch(number);
  }

  private latch(number: number): void {
    const channel = this.channels[number]!;
    channel.pointer = channel.location;
    channel.wordsLeft = channel.length || 0x10000;
    this.pins.interrupts.request(Interrupt.aud0 << number);
  }

  /** Without DMA a channel plays on, and asks for a word each time, for as long as its requests are cleared. */
  private playByHand(number: number): void {
    const { interrupts } = this.pins;
    const channel = this.channels[number]!;
    if (interrupts.intreq & (Interrupt.aud0 << number)) {
      this.playing &= ~(1 << number);
      return;
    }
    channel.ticksLeft = (this.playing & (1 << number) ? Math.min(channel.ticksLeft, 0) : 0) + ticksPerWord(channel);
    channel.byDma = false;
    this.playing |= 1 << number;
    interrupts.request(Interrupt.aud0 << number);
  }
}
