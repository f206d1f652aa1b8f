/** The 8520. Its timers catch up when they are touched, and ask for an event only for their next underflow. */

import type { Event, Scheduler } from "./scheduler.ts";

/** The E clock is a tenth of the CPU's. */
export const TICKS_PER_E = 5;

// biome-ignore format: the data sheet's table
export const Register = {
  pra: 0, prb: 1, ddra: 2, ddrb: 3, talo: 4, tahi: 5, tblo: 6, tbhi: 7,
  todlo: 8, todmid: 9, todhi: 10, sdr: 12, icr: 13, cra: 14, crb: 15,
} as const;
export const Icr = { ta: 0x01, tb: 0x02, alarm: 0x04, sp: 0x08, flag: 0x10, ir: 0x80 } as const;
const Cr = { start: 0x01, oneShot: 0x08, load: 0x10, cnt: 0x20, spOutput: 0x40, cascade: 0x40, alarm: 0x80 } as const;
const TOD_MASK = 0xffffff;
/** A bit goes out on every second underflow of timer A. */
const UNDERFLOWS_PER_BYTE = 16;
/** A timer begins to count two cycles after START is set: Lorenz, A Software Model of the CIA6526. */
const START_DELAY_CYCLES = 2;
const UNLATCHED = -1;

interface Timer {
  counter: number;
  latch: number;
  control: number;
  /** The E cycles that must still pass before it counts. */
  delay: number;
}

const stoppedTimer = (): Timer => ({ counter: 0xffff, latch: 0xffff, control: 0, delay: 0 });

/** Those of the E cycles in which a timer counts. */
function afterDelay(timer: Timer, cycles: number): number {
  const delayed = Math.min(timer.delay, cycles);
  timer.delay -= delayed;
  return cycles - delayed;
}

function setControl(timer: Timer, control: number): void {
  if (control & ~timer.control & Cr.start) timer.delay = START_DELAY_CYCLES;
  timer.control = control;
}

/** Counts a running timer down, and gives its underflows. */
function count(timer: Timer, pulses: number): number {
  if (!(timer.control & Cr.start) || pulses === 0) return 0;
  const past = pulses - timer.counter - 1;
  if (past < 0) {
    timer.counter -= pulses;
    return 0;
  }
  if (timer.control & Cr.oneShot) {
    timer.control &= ~Cr.start;
    timer.counter = timer.latch;
    return 1;
  }
  timer.counter = timer.latch - (past % (timer.latch + 1));
  return 1 + Math.floor(past / (timer.latch + 1));
}

export interface CiaPins {
  readonly scheduler: Scheduler;
  readonly event: Event;
  irq(asserted: boolean): void;
  /** The lines of port A that something outside pulls low. */
  pulledLow(): number;
  /** Told of each write to a port, with the levels that the chip leaves on its lines. */
  drive(port: number, levels: number): void;
  /** Told when SP turns to an output, which pulls it low, and when it turns back. */
  serialOutput?(driving: boolean): void;
}

export class Cia {
  private ports = [0, 0];
  private directions = [0, 0];
  private timers: [a: Timer, b: Timer] = [stoppedTimer(), stoppedTimer()];
  /** The timers are right for this E cycle. */
  private countedTo = 0;
  private tod = 0;
  private todRunning = false;
  private todLatch = UNLATCHED;
  private alarm = 0;
  private sdr = 0;
  private shifter = 1;
  private underflowsToSend = 0;
  private flags = 0;
  private mask = 0;

  constructor(private readonly pins: CiaPins) {}

  reset(): void {
    Object.assign(this, new Cia(this.pins), { countedTo: this.cycle });
    this.settle();
    for (const port of [0, 1]) this.pins.drive(port, 0xff);
  }

  read(register: number): number {
    switch (register) {
      case Register.pra:
        return this.levels(0) & ~(this.pins.pulledLow() & ~this.directions[0]!);
      case Register.prb:
        return this.levels(1);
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
      (register < Register.ddra ? this.ports : this.directions)[register & 1] = byte;
      this.pins.drive(register & 1, this.levels(register & 1));
      return;
    }
    this.runTimers();
    if (register <= Register.tbhi) this.writeLatch(this.timers[(register >> 1) & 1]!, register & 1, byte);
    else if (register <= Register.todhi) this.writeTod(register - Register.todlo, byte);
    else if (register === Register.sdr) {
      this.sdr = byte;
      if (this.timers[0].control & Cr.spOutput) this.underflowsToSend = UNDERFLOWS_PER_BYTE;
    } else if (register === Register.icr) this.mask = byte & Icr.ir ? this.mask | (byte & 0x1f) : this.mask & ~byte;
    else if (register >= Register.cra) this.writeControl(register & 1, byte);
    this.settle();
  }

  /** Brings the timers up to now. */
  act(): void {
    this.runTimers();
    this.settle();
  }

  pulseTod(): void {
    if (!this.todRunning) return;
    this.tod = (this.tod + 1) & TOD_MASK;
    if (this.tod === this.alarm) this.raise(Icr.alarm);
  }

  pulseFlag(): void {
    this.raise(Icr.flag);
  }

  /** A rising edge on CNT, with `bit` on SP. */
  shiftIn(bit: number): void {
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

  /** Reading the high byte holds all three until the low byte has been read. */
  private readTod(place: number): number {
    if (place === 2 && this.todLatch === UNLATCHED) this.todLatch = this.tod;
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
    if (this.todRunning && this.tod === this.alarm) this.flags |= Icr.alarm;
  }

  private readIcr(): number {
    const icr = this.flags | (this.flags & this.mask ? Icr.ir : 0);
    this.flags = 0;
    this.pins.irq(false);
    return icr;
  }

  /** Unlike a 6526's, a one-shot timer starts when its high byte is written. */
  private writeLatch(timer: Timer, high: number, byte: number): void {
    timer.latch = high ? (byte << 8) | (timer.latch & 0xff) : (timer.latch & 0xff00) | byte;
    if (!high) return;
    if (timer.control & Cr.oneShot || !(timer.control & Cr.start)) timer.counter = timer.latch;
    if (timer.control & Cr.oneShot) setControl(timer, timer.control | Cr.start);
  }

  private writeControl(which: number, byte: number): void {
    const timer = this.timers[which]!;
    const serialTurns = which === 0 && (timer.control ^ byte) & Cr.spOutput;
    setControl(timer, byte & ~Cr.load);
    if (byte & Cr.load) timer.counter = timer.latch;
    if (!serialTurns) return;
    this.shifter = 1;
    this.underflowsToSend = 0;
    this.pins.serialOutput?.((byte & Cr.spOutput) !== 0);
  }

  private runTimers(): void {
    const { cycle } = this;
    const [a, b] = this.timers;
    const cycles = cycle - this.countedTo;
    this.countedTo = cycle;
    const underflows = count(a, a.control & Cr.cnt ? 0 : afterDelay(a, cycles));
    if (underflows > 0) this.flags |= Icr.ta;
    if (count(b, b.control & Cr.cascade ? underflows : b.control & Cr.cnt ? 0 : afterDelay(b, cycles)) > 0)
      this.flags |= Icr.tb;
    if (this.underflowsToSend > 0 && underflows >= this.underflowsToSend) this.flags |= Icr.sp;
    this.underflowsToSend = Math.max(this.underflowsToSend - underflows, 0);
  }

  private raise(flag: number): void {
    this.flags |= flag;
    this.pins.irq((this.flags & this.mask) !== 0);
  }

  /** Sets the interrupt line, and the event for the next underflow. */
  private settle(): void {
    const { scheduler, event } = this.pins;
    const [a, b] = this.timers;
    this.raise(0);
    const cycles = Math.min(
      (a.control & (Cr.start | Cr.cnt)) === Cr.start ? a.delay + a.counter + 1 : Number.POSITIVE_INFINITY,
      (b.control & (Cr.start | Cr.cnt | Cr.cascade)) === Cr.start ? b.delay + b.counter + 1 : Number.POSITIVE_INFINITY,
    );
    if (cycles === Number.POSITIVE_INFINITY) scheduler.cancel(event);
    else scheduler.after(event, ((this.countedTo + cycles) * TICKS_PER_E - scheduler.sincePowerOn) | 0);
  }
}
