import type { M68000 } from "../m68000/m68000.ts";

/** Each device has at most one event ahead of it. Those that fall in the same tick happen in this order. */
export const Event = {
  line: 0,
  copper: 1,
  sprites: 2,
  blitter: 3,
  ipl: 4,
  ciaA: 5,
  ciaB: 6,
  serial: 7,
  keyboard: 8,
} as const;
export type Event = (typeof Event)[keyof typeof Event];

const EVENTS = Object.keys(Event).length;
const NEVER = 0x3fffffff;

/** Times are ticks since about the start of the frame, which keeps them small integers. */
export class Scheduler {
  /** The time of the event or the CPU access in hand. */
  now = 0;
  /** When the next event is due. */
  next = NEVER;
  private nextEvent: Event = Event.line;
  private readonly dueAt = new Int32Array(EVENTS).fill(NEVER);
  /** The ticks from power-on to time 0. */
  private epoch = 0;

  constructor(private readonly pins: { readonly cpu: M68000 }) {}

  get sincePowerOn(): number {
    return this.epoch + this.now;
  }

  at(event: Event, time: number): void {
    this.dueAt[event] = time;
    if (time < this.next) this.expect(event, time);
    else if (time === this.next || event === this.nextEvent) this.findNext();
  }

  after(event: Event, ticks: number): void {
    this.at(event, this.now + ticks);
  }

  cancel(event: Event): void {
    this.at(event, NEVER);
  }

  /** Moves time on to the next event, and takes that off the list. */
  take(): Event {
    const event = this.nextEvent;
    this.now = this.next;
    this.cancel(event);
    return event;
  }

  /** Counts time from `ticks` later on. */
  rebase(ticks: number): void {
    this.epoch += ticks;
    this.now -= ticks;
    this.pins.cpu.clock -= ticks;
    for (let event = 0; event < EVENTS; event++) if (this.dueAt[event] !== NEVER) this.dueAt[event]! -= ticks;
    this.findNext();
  }

  private findNext(): void {
    const { dueAt } = this;
    let first = 0;
    let time = dueAt[0]!;
    for (let event = 1; event < EVENTS; event++) {
      if (dueAt[event]! >= time) continue;
      first = event;
      time = dueAt[event]!;
    }
    this.expect(first as Event, time);
  }

  private expect(event: Event, time: number): void {
    this.nextEvent = event;
    this.next = time;
    this.pins.cpu.alarm = time;
  }
}
