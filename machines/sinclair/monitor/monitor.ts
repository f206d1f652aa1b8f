/** The monitor of both Sinclair machines: it stops the Z80, lends it to a routine, and steps into BASIC. */

import { type Errand, type GuestEvent, InputError, type Monitor, type Region, type Trail } from "../../machine.ts";
import { wordBytes } from "../../words.ts";
import { assignVariable } from "../basic/assignment.ts";
import type { Host, Moment } from "./host.ts";
import { type Context, contextOf, restoreContext, writeRegister } from "./registers.ts";
import { TrailKeeper } from "./trail.ts";

/** A routine returns here. In every ROM it is the middle of an instruction, so nothing else comes to it. */
const RETURN_ADDRESS = 0x0003;

type Frames<Result> = Generator<GuestEvent | undefined, Result>;

export interface MonitorState {
  readonly frames: number;
  readonly protectedRegions: readonly Region[];
  /** The program's registers, from when one was first set or a routine was called. */
  readonly parked?: Context;
  /** The registers that have been set since the last call. */
  readonly settings: readonly (readonly [name: string, value: number])[];
  /** From `Host.lend`, once a routine has had the CPU. */
  readonly lent?: number;
}

export class SinclairMonitor implements Monitor {
  /** Part of the machine's snapshot. */
  state: MonitorState = { frames: 0, protectedRegions: [], settings: [] };
  private watchesWrites = false;
  private following: { readonly fromFrame: number; keeper?: TrailKeeper; trail?: Trail } | undefined;

  constructor(private readonly host: Host) {}

  /** Whether the registers are those that a routine left, and not the program's. */
  private get isLent(): boolean {
    return this.state.lent !== undefined;
  }

  /** Runs the program for a frame, or for what is left of one. */
  runFrame(): GuestEvent | undefined {
    this.handBack();
    return this.advance();
  }

  /** Looks at the machine as it will be once the program has the CPU again. */
  asProgram<Result>(look: () => Result): Result {
    if (!this.isLent) return look();
    return this.lookAhead(() => {
      this.handBack();
      return look();
    });
  }

  lookAhead<Result>(explore: () => Result): Result {
    const { machine, z80 } = this.host;
    const snapshot = machine.save();
    const { tellsListeners } = z80;
    z80.tellsListeners = false;
    const result = explore();
    z80.tellsListeners = tellsListeners;
    machine.restore(snapshot);
    return result;
  }

  private handBack(): void {
    const { parked, settings, lent } = this.state;
    if (!parked) return;
    if (lent !== undefined) {
      restoreContext(this.host.z80, parked);
      this.host.reclaim(lent);
      for (const [name, value] of settings) writeRegister(this.host.z80, name, value);
    }
    this.forgetProgram();
  }

  setRegister(name: string, value: number): void {
    const { parked = contextOf(this.host.z80), settings } = this.state;
    this.state = { ...this.state, parked, settings: [...settings, [name, value]] };
    writeRegister(this.host.z80, name, value);
  }

  perform(errand: Errand): Frames<number | undefined> {
    if (errand.do === "call") return this.call(errand.address, errand.interrupts);
    this.handBack();
    if (errand.do === "reach") return this.reach(errand.address);
    return errand.do === "gosub" ? this.goSub(errand.line) : this.assign(errand.variables);
  }

  protect(region: Region): void {
    const { host } = this;
    this.state = { ...this.state, protectedRegions: [...this.state.protectedRegions, region] };
    if (this.watchesWrites) return;
    this.watchesWrites = true;
    host.z80.watchWrites(host.watchingCore(), (written) => {
      const address = host.cellAt(written);
      for (const { start, end } of this.state.protectedRegions)
        if (address >= start && address < end) host.raise({ kind: "crash", cause: "write", address });
    });
  }

  follow(fromFrame: number): () => Trail | undefined {
    this.following = { fromFrame };
    return () => this.following!.trail;
  }

  /** T-states since frame 0. */
  private get time(): number {
    return this.state.frames * this.host.tstatesPerFrame + this.host.z80.clock;
  }

  private forgetProgram(): void {
    this.state = { ...this.state, parked: undefined, lent: undefined, settings: [] };
  }

  private advance(): GuestEvent | undefined {
    const { host, following } = this;
    if (following && this.state.frames >= following.fromFrame) {
      const crashed = (): boolean => host.news()?.kind === "crash";
      following.keeper ??= new TrailKeeper(host.z80, crashed, () => host.basic.line(), host.isProgram);
    }
    const event = host.advance();
    if (host.isStopped()) return undefined;
    this.state = { ...this.state, frames: this.state.frames + 1 };
    if (event?.kind === "crash" && following) following.trail = following.keeper?.end(event.cause === "reset");
    return event;
  }

  /**
   * Runs to a moment, and tells if it came before `givesUp` held at the end of a frame. It does not stop in a frame that
   * has something to tell, which would then be lost if the run ended there.
   */
  private *runTo(moment: Moment, givesUp: (event: GuestEvent | undefined) => boolean = () => false): Frames<boolean> {
    const { host } = this;
    const ends = moment.addresses.map((address) => host.z80.listen(address, () => !host.news() && moment.holds()));
    try {
      for (;;) {
        const event = this.advance();
        if (host.isStopped()) return true;
        yield event;
        if (givesUp(event)) return false;
      }
    } finally {
      for (const end of ends) end();
    }
  }

  private *timedTo(moment: Moment): Frames<number | undefined> {
    const started = this.time;
    const returned = yield* this.runTo(moment, (event) => event !== undefined);
    return returned ? this.time - started : undefined;
  }

  private *reach(address: number): Frames<number> {
    const started = this.time;
    // To stand there already is not to come to it again.
    let passes = this.host.isStopped() && this.host.z80.get("pc") === address ? 1 : 0;
    yield* this.runTo({ addresses: [address], holds: () => passes-- <= 0 });
    return this.time - started;
  }

  private *call(address: number, interrupts: boolean): Frames<number | undefined> {
    const { host } = this;
    const { z80 } = host;
    if (host.news() && !this.isLent) {
      // The program has that to tell first. The registers that were set are for the routine.
      const { parked, settings } = this.state;
      if (parked) restoreContext(z80, parked);
      this.forgetProgram();
      yield this.advance();
      for (const [name, value] of settings) this.setRegister(name, value);
    }
    const { parked = contextOf(z80), lent = host.lend() } = this.state;
    this.state = { ...this.state, parked, lent, settings: [] };
    const sp = (z80.get("sp") - 2) & 0xffff;
    for (const [offset, byte] of wordBytes(RETURN_ADDRESS).entries())
      host.machine.write((sp + offset) & 0xffff, [byte]);
    const registers = { sp, pc: address, iff1: Number(interrupts), iff2: Number(interrupts) };
    for (const [name, value] of Object.entries(registers)) writeRegister(z80, name, value);

    // A routine that has done wrong is not stopped at its return, and would run on from there into the ROM's reset.
    const endParking = z80.listen(RETURN_ADDRESS, () => {
      if (host.news()?.kind !== "crash") return false;
      z80.set("iff1", 0);
      z80.set("halted", 1);
      return false;
    });
    let tstates: number | undefined;
    try {
      tstates = yield* this.timedTo({ addresses: [RETURN_ADDRESS], holds: () => true });
    } finally {
      endParking();
    }
    // After a report it is the ROM that runs on, and not the program that was interrupted.
    if (tstates === undefined) {
      host.reclaim(lent);
      this.forgetProgram();
    }
    return tstates;
  }

  private *goSub(line: number): Frames<number | undefined> {
    const { basic, machine } = this.host;
    if (!basic.lines().some(({ number }) => number === line)) throw new InputError(`the program has no line ${line}`);
    basic.alignWithStatement?.();
    // A program that is over has no next statement, so one that does nothing is typed.
    let keys: Iterator<readonly string[]> | undefined;
    const type = (): boolean => {
      if (!keys && !basic.runEmptyCommand?.() && basic.isOver()) keys = machine.type("REM\n")[Symbol.iterator]();
      if (keys) machine.holdKeys(keys.next().value ?? []);
      return false;
    };
    yield* this.runTo(basic.beforeStatement, type);
    if (keys) machine.holdKeys([]);
    return yield* this.timedTo(basic.goSub(line));
  }

  private *assign(variables: Readonly<Record<string, number | string>>): Frames<number> {
    const { basic, machine, z80 } = this.host;
    basic.alignWithStatement?.();
    if (!basic.isIdle()) yield* this.runTo(basic.betweenStatements, () => basic.isIdle());
    for (const [name, value] of Object.entries(variables))
      assignVariable(machine, z80.get("sp"), basic.variables, name, value);
    return 0;
  }
}
