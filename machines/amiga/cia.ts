/** The 8520. Its timers catch up when they are touched, and ask for an event only for their next underflow. */

import * as Timers from "./cia-timer.ts";
import { Cr, type Timer } from "./cia-timer.ts";
import type { Event, Scheduler } from "./scheduler.ts";

/** The E clock is a tenth of the CPU's. */
export const TICKS_PER_E = 5;

// biome-ignore format: the data sheet's table
export const Register = {
  pra: 0, prb: 1, ddra: 2, ddrb: 3, talo: 4, tahi: 5, tblo: 6, tbhi: 7,
  todlo: 8, todmid: 9, todhi: 10, sdr: 12, icr: 13, cra: 14, crb: 15,
} as const;
export const Icr = { ta: 0x01, tb: 0x02, alarm: 0x04, sp: 0x08, flag: 0x10, ir: 0x80 } as const;
/** The lines of port B that the timers can drive. */
const PB6 = 0x40;
const PB7 = 0x80;
const CRA_BITS = 0x7f;
const TOD_MASK = 0xffffff;
/** The counter's carry pauses after these bits, for long enough that the alarm sees them clear and the rest unchanged. */
const TOD_EARLY_BITS = 0xfff;
/** A bit goes out on every second underflow of timer A. */
const UNDERFLOWS_PER_BYTE = 16;
const UNLATCHED = -1;
const NEVER = Number.MAX_SAFE_INTEGER;

export interface CiaPins {
  readonly scheduler: Scheduler;
  readonly event: Event;
  irq(asserted: boolean): void;
  /** The lines of port A that something outside pulls low. A read gives the pins, so it shows this of outputs too. */
  pulledLow(): number;
  /** Told of each write to a port, with the levels that the chip leaves on its lines and those that it had. */
  drive(port: number, levels: number, before: number): void;
  /** Told when SP turns to an output, which pulls it low, and when it turns back. */
  serialOutput?(driving: boolean): void;
}

export class Cia {
  private ports = [0, 0];
  private directions = [0, 0];
  private timers: [a: Timer, b: Timer] = [Timers.stoppedTimer(Cr.cnt), Timers.stoppedTimer(Cr.cnt | Cr.cascade)];
  /** The timers are right for this E cycle. */
  private countedTo = 0;
  private tod = 0;
  private todRunning = false;
  private todLatch = UNLATCHED;
  /** The tick since power-on at which the counter takes the pulse that is on its way. */
  private todStepAt = NEVER;
  private alarm = 0;
  private matchesAlarm = true;
  private sdr = 0;
  private sdrIsFull = false;
  private shifter = 1;
  private underflowsToSend = 0;
  private flags = 0;
  private mask = 0;

  constructor(private readonly pins: CiaPins) {}

  reset(): void {
    Object.assign(this, new Cia(this.pins), { countedTo: this.cycle });
    this.settle();
    for (const port of [0, 1]) this.pins.drive(port, 0xff, 0xff);
  }

  read(register: number): number {
    switch (register) {
      case Register.pra:
        return this.levels(0) & ~this.pins.pulledLow();
      case Register.prb:
        this.act();
        return Timers.withOutput(this.timers[1], Timers.withOutput(this.timers[0], this.levels(1), PB6), PB7);
      case Register.ddra:
      case Register.ddrb:
        return this.directions[register & 1]!;
      case Register.talo:
      case Register.tahi:
      case Register.tblo:
      case Register.tbhi:
        this.act();
        return (this.timers[(register >> 1) & 1]!.counter >> (8 * (register & 1))) & 0xff;
      case Register.todlo:
      case Register.todmid:
      case Register.todhi:
        this.stepTod();
        return this.readTod(register - Register.todlo);
      case Register.sdr:
        return this.sdr;
      case Register.icr:
        return this.readIcr();
      case Register.cra:
      case Register.crb:
        return this.timers[register & 1]!.control;
      default:
        return 0xff;
    }
  }

  write(register: number, byte: number): void {
    if (register <= Register.ddrb) {
      const before = this.levels(register & 1);
      (register < Register.ddra ? this.ports : this.directions)[register & 1] = byte;
      this.pins.drive(register & 1, this.levels(register & 1), before);
      return;
    }
    this.catchUp();
    if (register <= Register.tbhi) Timers.writeLatch(this.timers[(register >> 1) & 1]!, register & 1, byte);
    else if (register <= Register.todhi) this.writeTod(register - Register.todlo, byte);
    else if (register === Register.sdr) {
      this.sdr = byte;
      this.sdrIsFull = true;
    } else if (register === Register.icr) this.mask = byte & Icr.ir ? this.mask | (byte & 0x1f) : this.mask & ~byte;
    else if (register >= Register.cra) this.writeControl(register & 1, byte);
    this.settle();
  }

  /** Brings the chip up to now. */
  act(): void {
    this.catchUp();
    this.settle();
  }

  /** The counter steps so many ticks from now. */
  pulseTod(ticksLater: number): void {
    this.stepTod();
    this.todStepAt = this.pins.scheduler.sincePowerOn + ticksLater;
    if (this.todStepMayAlarm) this.act();
  }

  pulseFlag(): void {
    this.raise(Icr.flag);
  }

  /** A rising edge on CNT, with `bit` on SP. */
  pulseCnt(bit: number): void {
    this.catchUp();
    for (const timer of this.timers) Timers.pulseInput(timer, Cr.cnt);
    this.settle();
    if (this.timers[0].control & Cr.spOutput) return;
    // The bits follow a marker, which shows when there are eight.
    this.shifter = (this.shifter << 1) | bit;
    if (this.shifter < 0x100) return;
    this.sdr = this.shifter & 0xff;
    this.shifter = 1;
    this.raise(Icr.sp);
  }

  private get cycle(): number {
    return Math.floor(this.pins.scheduler.sincePowerOn / TICKS_PER_E);
  }

  /** An input is pulled up. */
  private levels(port: number): number {
    return (this.ports[port]! | ~this.directions[port]!) & 0xff;
  }

  /** Reading the high byte holds all three until the low byte has been read, unless the alarm is selected. */
  private readTod(place: number): number {
    if (place === 2 && this.todLatch === UNLATCHED && !(this.timers[1].control & Cr.alarm)) this.todLatch = this.tod;
    const tod = this.todLatch === UNLATCHED ? this.tod : this.todLatch;
    if (place === 0) this.todLatch = UNLATCHED;
    return (tod >> (8 * place)) & 0xff;
  }

  /** Writing the high byte stops the counter, and writing the low byte starts it. */
  private writeTod(place: number, byte: number): void {
    const replaced = (old: number): number => (old & ~(0xff << (8 * place))) | (byte << (8 * place));
    if (this.timers[1].control & Cr.alarm) this.alarm = replaced(this.alarm);
    else {
      this.tod = replaced(this.tod);
      if (place !== 1) this.todRunning = place === 0;
    }
    this.compareTod(this.tod);
  }

  private stepTod(): void {
    if (this.pins.scheduler.sincePowerOn < this.todStepAt) return;
    this.todStepAt = NEVER;
    if (!this.todRunning) return;
    if ((this.tod & TOD_EARLY_BITS) === TOD_EARLY_BITS) this.compareTod(this.tod & ~TOD_EARLY_BITS);
    this.tod = (this.tod + 1) & TOD_MASK;
    this.compareTod(this.tod);
  }

  /** The alarm goes off as the two become equal, whether by a count or by a write. */
  private compareTod(tod: number): void {
    const matched = this.matchesAlarm;
    this.matchesAlarm = tod === this.alarm;
    if (this.matchesAlarm && !matched) this.raise(Icr.alarm);
  }

  /** Only such a step needs an event. */
  private get todStepMayAlarm(): boolean {
    return this.todRunning && (this.tod + 1 === this.alarm || (this.tod & TOD_EARLY_BITS) === TOD_EARLY_BITS);
  }

  private readIcr(): number {
    const icr = this.flags;
    this.flags = 0;
    this.pins.irq(false);
    return icr;
  }

  private writeControl(which: number, byte: number): void {
    const timer = this.timers[which]!;
    const serialTurns = which === 0 && (timer.control ^ byte) & Cr.spOutput;
    Timers.writeControl(timer, which === 0 ? byte & CRA_BITS : byte);
    if (!serialTurns) return;
    this.shifter = 1;
    this.underflowsToSend = 0;
    this.sdrIsFull = false;
    this.pins.serialOutput?.((byte & Cr.spOutput) !== 0);
  }

  private catchUp(): void {
    const { cycle } = this;
    const [a, b] = this.timers;
    this.stepTod();
    while (this.countedTo < cycle) {
      const plain = Timers.plainCycles(a, Timers.plainCycles(b, cycle - this.countedTo));
      Timers.runPlainCycles(a, plain);
      Timers.runPlainCycles(b, plain);
      this.countedTo += plain || 1;
      if (plain > 0) continue;
      if (Timers.runCycle(a)) {
        this.flags |= Icr.ta;
        Timers.pulseInput(b, Cr.cascade);
        if (a.control & Cr.spOutput) this.shiftOut();
      }
      if (Timers.runCycle(b)) this.flags |= Icr.tb;
    }
  }

  /** Half a bit. SDR holds the next byte meanwhile, and the interrupt comes as the last bit goes out. */
  private shiftOut(): void {
    if (this.underflowsToSend === 0) {
      if (!this.sdrIsFull) return;
      this.sdrIsFull = false;
      this.underflowsToSend = UNDERFLOWS_PER_BYTE;
    }
    if (--this.underflowsToSend === 1) this.flags |= Icr.sp;
  }

  /** Once IR is set, only a read of ICR clears it. */
  private raise(flag: number): void {
    this.flags |= flag;
    if (this.flags & this.mask) this.flags |= Icr.ir;
    this.pins.irq(this.flags >= Icr.ir);
  }

  /** Sets the interrupt line, and the event for the next underflow or alarm. */
  private settle(): void {
    const { scheduler, event } = this.pins;
    const [a, b] = this.timers;
    this.raise(0);
    const cycle = this.countedTo + Math.min(Timers.cyclesToUnderflow(a), Timers.cyclesToUnderflow(b));
    const tick = Math.min(cycle * TICKS_PER_E, this.todStepMayAlarm ? this.todStepAt : NEVER);
    if (tick >= NEVER) scheduler.cancel(event);
    else scheduler.after(event, (tick - scheduler.sincePowerOn) | 0);
  }
}
