/** The keyboard's own processor, and the serial line from it to CIA-A. */

import { CAPS_LOCK, RESET_KEYS } from "./keys.ts";
import { Event, type Scheduler } from "./scheduler.ts";

/** 60 microseconds. */
const TICKS_PER_BIT = 213;
/** 143 milliseconds. */
const HANDSHAKE_TIMEOUT_TICKS = 507_000;
const RELEASED = 0x80;
const Code = { lostSync: 0xf9, beginPowerUpKeys: 0xfd, endPowerUpKeys: 0xfe } as const;

const Doing = { nothing: 0, sending: 1, awaitingHandshake: 2, resynchronising: 3 } as const;

interface Pins {
  readonly scheduler: Scheduler;
  /** One pulse on KCLK, with this level on KDAT. */
  clockOut(level: number): void;
  resetComputer(): void;
}

export class KeyboardController {
  /** The first is the one being sent. */
  private queue: number[] = [];
  private doing: number = Doing.nothing;
  private bitsSent = 0;
  private held: number[] = [];
  private capsLocked = false;

  constructor(private readonly pins: Pins) {}

  /** At power-up the keyboard clocks out single bits until the computer answers, and so finds where a byte starts. */
  reset(): void {
    this.queue = [Code.beginPowerUpKeys, Code.endPowerUpKeys];
    this.capsLocked = false;
    this.doing = Doing.resynchronising;
    this.pins.scheduler.after(Event.keyboard, HANDSHAKE_TIMEOUT_TICKS);
  }

  get idle(): boolean {
    return this.doing === Doing.nothing;
  }

  get isSending(): boolean {
    return this.doing === Doing.sending;
  }

  /** Between codes: the keys whose presses or releases the computer has yet to answer, in order. */
  get unanswered(): number[] {
    return this.isSending ? [] : this.queue.map((code) => code & ~RELEASED);
  }

  get holdsReset(): boolean {
    return RESET_KEYS.every((key) => this.held.includes(key));
  }

  /** Sends the rest of the code in hand at once, as if its key had moved half a millisecond sooner. */
  finishSending(): void {
    while (this.isSending) this.act();
  }

  /** Exactly these raw keys are down from now on. They go down in the order given, and come up in the other. */
  hold(keys: readonly number[]): void {
    const released = this.held.filter((key) => !keys.includes(key) && key !== CAPS_LOCK).reverse();
    const pressed = keys.filter((key) => !this.held.includes(key));
    this.held = [...keys];
    if (this.holdsReset) {
      if (pressed.length > 0) this.pins.resetComputer();
      return;
    }
    // Caps Lock is sent only when pressed: as down if that lights it, and as up if not.
    if (pressed.includes(CAPS_LOCK)) this.capsLocked = !this.capsLocked;
    this.queue.push(...released.map((key) => key | RELEASED));
    this.queue.push(...pressed.map((key) => (key === CAPS_LOCK && !this.capsLocked ? key | RELEASED : key)));
    if (this.idle) this.sendNext();
  }

  /** The computer has pulled KDAT low and let it go. */
  handshake(): void {
    if (this.doing === Doing.awaitingHandshake) this.queue.shift();
    else if (this.doing !== Doing.resynchronising) return;
    this.sendNext();
  }

  act(): void {
    const { scheduler, clockOut } = this.pins;
    if (this.doing === Doing.sending) {
      // Bit 6 goes first and bit 7 last, and a 1 is a low level.
      clockOut(~(this.queue[0]! >> ((6 - this.bitsSent) & 7)) & 1);
      if (++this.bitsSent === 8) this.doing = Doing.awaitingHandshake;
    } else {
      if (this.doing === Doing.awaitingHandshake && this.queue[0] !== Code.lostSync) this.queue.unshift(Code.lostSync);
      this.doing = Doing.resynchronising;
      clockOut(0);
    }
    scheduler.after(Event.keyboard, this.doing === Doing.sending ? TICKS_PER_BIT : HANDSHAKE_TIMEOUT_TICKS);
  }

  private sendNext(): void {
    this.bitsSent = 0;
    this.doing = this.queue.length > 0 ? Doing.sending : Doing.nothing;
    if (this.idle) this.pins.scheduler.cancel(Event.keyboard);
    else this.pins.scheduler.after(Event.keyboard, TICKS_PER_BIT);
  }
}
