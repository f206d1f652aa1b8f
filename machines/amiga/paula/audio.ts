/** The audio channels' state machines, as the manual draws them but a word at a time. */

import type { Beam } from "../agnus/beam.ts";
import { type ChipBus, type DmaControl, FIRST_AUDIO_SLOT } from "../agnus/dma.ts";
import { AUD0LCH, withHalf } from "../registers.ts";
import { Event, type Scheduler } from "../scheduler.ts";
import { Interrupt, type Interrupts } from "./interrupts.ts";

export const CHANNELS = 4;
export const CHANNEL_BYTES = 16;
export const AudioRegister = { len: 4, per: 6, vol: 8, dat: 10 } as const;
/** ADKCON's USE0V1 and USE0P1: channel 0's words are channel 1's volumes or periods. The other channels' bits follow. */
const Modulates = { volume: 0x01, period: 0x10, both: 0x11 } as const;
const FULL_VOLUME = 64;
const LONGEST = 0x10000;
const NEVER = 0x1000000;

/** DMA starts with two fetches: one for which the location is latched, and one of the first word. */
const State = { idle: 0, latching: 1, filling: 2, playing: 3 } as const;

/** Times are ticks from the start of this line. */
interface Channel {
  location: number;
  length: number;
  period: number;
  volume: number;
  /** The word that plays next. */
  data: number;
  /** What the converter gives for the second sample of the word in hand, and goes on giving once the channel is idle. */
  level: number;
  /** Where the words are volumes and periods by turns. */
  periodIsNext: boolean;
  pointer: number;
  wordsLeft: number;
  state: number;
  /** Agnus is to fetch a word on the next line. */
  wantsWord: boolean;
  /** The last word has been fetched, and the interrupt comes as it begins to play. */
  hasLastWord: boolean;
  /** When the word in hand, which is two samples, has been played. */
  wordEnd: number;
  interruptAt: number;
}

interface Pins {
  readonly bus: ChipBus;
  readonly dma: DmaControl;
  readonly beam: Beam;
  readonly scheduler: Scheduler;
  readonly interrupts: Interrupts;
  readonly control: { readonly adkcon: number };
}

type SampleListener = (channel: number, time: number, level: number) => void;

const volumeOf = (word: number): number => (word & FULL_VOLUME ? FULL_VOLUME : word & (FULL_VOLUME - 1));

export class Audio {
  private readonly channels: Channel[] = Array.from({ length: CHANNELS }, () => ({
    location: 0,
    length: LONGEST,
    period: LONGEST,
    volume: 0,
    data: 0,
    level: 0,
    periodIsNext: false,
    pointer: 0,
    wordsLeft: 0,
    state: State.idle,
    wantsWord: false,
    hasLastWord: false,
    wordEnd: NEVER,
    interruptAt: NEVER,
  }));
  private silent = true;
  private readonly pins: Pins & { listeners: readonly SampleListener[] };

  constructor(pins: Pins) {
    this.pins = { ...pins, listeners: [] };
  }

  channel(number: number): Readonly<Channel> {
    return this.channels[number]!;
  }

  isPlaying(number: number): boolean {
    return this.channel(number).state !== State.idle;
  }

  /** Gives the function that ends it. */
  listen(listener: SampleListener): () => void {
    const { pins } = this;
    pins.listeners = [...pins.listeners, listener];
    return () => {
      pins.listeners = pins.listeners.filter((each) => each !== listener);
    };
  }

  write(register: number, word: number): void {
    const number = ((register - AUD0LCH) / CHANNEL_BYTES) | 0;
    const channel = this.channels[number]!;
    const which = register % CHANNEL_BYTES;
    const { hpos } = this.pins.beam;
    this.catchUp();
    if (which < AudioRegister.len) channel.location = withHalf(channel.location, register, word);
    else if (which === AudioRegister.len) channel.length = word || LONGEST;
    else if (which === AudioRegister.per) this.setPeriod(channel, word, hpos);
    else if (which === AudioRegister.vol) channel.volume = volumeOf(word);
    else if (which === AudioRegister.dat) {
      channel.data = word;
      if (channel.state === State.idle) this.playByHand(number, hpos);
    }
    this.replan();
  }

  endLine(): void {
    if (this.silent) return;
    const { lineTicks } = this.pins.beam;
    for (let number = 0; number < CHANNELS; number++) {
      const channel = this.channels[number]!;
      this.playUpTo(number, lineTicks - 1);
      if (channel.wordEnd !== NEVER) channel.wordEnd -= lineTicks;
      if (channel.interruptAt !== NEVER) channel.interruptAt -= lineTicks;
    }
  }

  beginLine(): void {
    if (this.silent) return;
    for (let number = 0; number < CHANNELS; number++) if (this.channels[number]!.wantsWord) this.fetch(number);
    this.replan();
  }

  /** Call before DMACON changes, and `replan` after. */
  catchUp(): void {
    if (this.silent) return;
    const { beam, interrupts } = this.pins;
    for (let number = 0; number < CHANNELS; number++) {
      const channel = this.channels[number]!;
      this.playUpTo(number, beam.hpos);
      if (channel.interruptAt > beam.hpos) continue;
      channel.interruptAt = NEVER;
      interrupts.request(Interrupt.aud0 << number);
    }
  }

  /** Starts and stops the channels that do so at once. Only a word's end that may interrupt needs an event. */
  replan(): void {
    const { beam, scheduler } = this.pins;
    let next = NEVER;
    this.silent = true;
    for (let number = 0; number < CHANNELS; number++) {
      const channel = this.channels[number]!;
      const byDma = this.isEnabled(number);
      if (channel.state === State.idle && byDma) {
        channel.state = State.latching;
        channel.periodIsNext = false;
        channel.wordsLeft = channel.length;
        channel.wantsWord = true;
      } else if (channel.state !== State.playing && !byDma) channel.state = State.idle;
      if (channel.state !== State.idle || channel.wantsWord || channel.interruptAt !== NEVER) this.silent = false;
      next = Math.min(next, channel.interruptAt, channel.hasLastWord || !byDma ? channel.wordEnd : NEVER);
    }
    if (next === NEVER) scheduler.cancel(Event.audio);
    else scheduler.at(Event.audio, beam.lineStart + next);
  }

  act(): void {
    this.catchUp();
    this.replan();
  }

  private isEnabled(number: number): boolean {
    return (this.pins.dma.enabled & (1 << number)) !== 0;
  }

  /** A sample takes the period as it begins, so the word's second can still have the new one. */
  private setPeriod(channel: Channel, word: number, time: number): void {
    const period = word || LONGEST;
    if (channel.state === State.playing && channel.wordEnd - channel.period > time)
      channel.wordEnd += period - channel.period;
    channel.period = period;
  }

  private fetch(number: number): void {
    const { bus } = this.pins;
    const channel = this.channels[number]!;
    const slot = FIRST_AUDIO_SLOT + 2 * number;
    channel.wantsWord = false;
    this.playUpTo(number, slot - 1);
    bus.take(slot);
    if (channel.state !== State.latching) {
      channel.data = bus.read(channel.pointer);
      if (this.modulation(number)) this.modulate(number, slot);
    }
    channel.pointer += 2;
    if (!this.isEnabled(number)) {
      if (channel.state === State.idle) this.playByHand(number, slot);
    } else if (channel.state === State.latching) {
      channel.state = State.filling;
      channel.pointer = channel.location;
      channel.wordsLeft = Math.max(channel.wordsLeft - 1, 1);
      channel.wantsWord = true;
      channel.interruptAt = slot + 1;
    } else if (channel.state === State.filling) {
      channel.state = State.playing;
      channel.wordEnd = slot + this.wordTicks(number);
      this.beginWord(number, slot);
      channel.wantsWord = true;
    } else if (--channel.wordsLeft === 0) {
      channel.pointer = channel.location;
      channel.wordsLeft = channel.length;
      channel.hasLastWord = true;
    }
  }

  private modulation(number: number): number {
    return (this.pins.control.adkcon >> number) & Modulates.both;
  }

  /** A word lasts two samples. A channel that gives both volumes and periods takes one of each in that time. */
  private wordTicks(number: number): number {
    return this.channels[number]!.period * (this.modulation(number) === Modulates.both ? 1 : 2);
  }

  private modulate(number: number, time: number): void {
    const [channel, next, what] = [this.channels[number]!, this.channels[number + 1], this.modulation(number)];
    if (!next) return;
    if (what === Modulates.period || channel.periodIsNext) this.setPeriod(next, channel.data, time);
    else next.volume = volumeOf(channel.data);
    channel.periodIsNext = what === Modulates.both && !channel.periodIsNext;
  }

  /** A channel takes up its volume as a word begins. One that modulates the next is not heard itself. */
  private beginWord(number: number, time: number): void {
    const { listeners } = this.pins;
    const channel = this.channels[number]!;
    const volume = this.modulation(number) ? 0 : channel.volume;
    channel.level = ((channel.data << 24) >> 24) * volume;
    for (let index = 0; index < listeners.length; index++) {
      listeners[index]!(number, time, ((channel.data << 16) >> 24) * volume);
      listeners[index]!(number, time + channel.period, channel.level);
    }
  }

  /** A channel notices that its DMA is off only at the end of a word, which is why players wait before a new note. */
  private playUpTo(number: number, time: number): void {
    const channel = this.channels[number]!;
    const { wordEnd } = channel;
    if (wordEnd > time) return;
    if (!this.isEnabled(number)) {
      this.playByHand(number, wordEnd);
      return;
    }
    if (channel.hasLastWord) channel.interruptAt = wordEnd + 1;
    channel.hasLastWord = false;
    channel.wantsWord = true;
    this.beginWord(number, wordEnd);
    // There is one slot in a line, so a period below 114 plays a word more than once.
    const wordTicks = this.wordTicks(number);
    channel.wordEnd += wordTicks * (1 + (((time - wordEnd) / wordTicks) | 0));
  }

  /** Without DMA a channel plays on, and asks for a word each time, for as long as its requests are cleared. */
  private playByHand(number: number, time: number): void {
    const channel = this.channels[number]!;
    const stops = this.pins.interrupts.intreq & (Interrupt.aud0 << number) || channel.interruptAt !== NEVER;
    channel.state = stops ? State.idle : State.playing;
    channel.wordEnd = stops ? NEVER : time + this.wordTicks(number);
    if (stops) channel.hasLastWord = false;
    else {
      channel.interruptAt = time + 1;
      this.beginWord(number, time);
    }
  }
}
