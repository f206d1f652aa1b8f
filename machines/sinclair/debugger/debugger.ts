/** The debugger of both Sinclair machines: it stops the Z80, lends it to a routine, and steps into BASIC. */

import {
  type DebugCommand,
  type Debugger,
  type GuestEvent,
  InputError,
  type Region,
  type Trail,
} from "../../machine.ts";
import { wordBytes } from "../../words.ts";
import { assignVariable } from "../basic/assignment.ts";
import { type Context, contextOf, restoreContext, writeRegister } from "./registers.ts";
import type { DebugTarget, Moment } from "./target.ts";
import { TrailRecorder } from "./trail.ts";

/** A routine returns here. In every ROM it is the middle of an instruction, so nothing else comes to it. */
const RETURN_ADDRESS = 0x0003;

type Frames<Result> = Generator<GuestEvent | undefined, Result>;

export interface DebuggerState {
  readonly frames: number;
  readonly protectedRegions: readonly Region[];
  /** The program's registers, from when one was first set or a routine was called. */
  readonly parked?: Context;
  /** The registers that have been set since the last call. */
  readonly settings: readonly (readonly [name: string, value: number])[];
  /** From `DebugTarget.lend`, once a routine has had the CPU. */
  readonly lent?: number;
}

export class SinclairDebugger implements Debugger {
  /** Part of the machine's snapshot. */
  state: DebuggerState = { frames: 0, protectedRegions: [], settings: [] };
  private watchesWrites = false;
  private following: { readonly fromFrame: number; keeper?: TrailRecorder; trail?: Trail } | undefined;

  constructor(private readonly target: DebugTarget) {}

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
    return this.isLent ? this.lookAtProgram(look) : look();
  }

  /** The same, and `look` may run the machine, and make it fit for that as for a routine. All is then put back. */
  lookAtProgram<Result>(look: (lend: () => void) => Result): Result {
    return this.lookAhead(() => {
      this.handBack();
      return look(() => this.target.lend());
    });
  }

  lookAhead<Result>(explore: () => Result): Result {
    const { machine, z80 } = this.target;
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
      restoreContext(this.target.z80, parked);
      this.target.reclaim(lent);
      for (const [name, value] of settings) writeRegister(this.target.z80, name, value);
    }
    this.forgetProgram();
  }

  setRegister(name: string, value: number): void {
    const { parked = contextOf(this.target.z80), settings } = this.state;
    this.state = { ...this.state, parked, settings: [...settings, [name, value]] };
    writeRegister(this.target.z80, name, value);
  }

  perform(command: DebugCommand): Frames<number | undefined> {
    if (command.do === "call") return this.call(command.address, command.interrupts);
    this.handBack();
    if (command.do === "reach") return this.reach(command.address);
    return command.do === "gosub" ? this.goSub(command.line) : this.assign(command.variables);
  }

  protect(region: Region): void {
    const { target } = this;
    this.state = { ...this.state, protectedRegions: [...this.state.protectedRegions, region] };
    if (this.watchesWrites) return;
    this.watchesWrites = true;
    target.z80.watchWrites(target.watchingCore(), (written) => {
      const address = target.cellAt(written);
      for (const { start, end } of this.state.protectedRegions)
        if (address >= start && address < end) target.raise({ kind: "crash", cause: "write", address });
    });
  }

  follow(fromFrame: number): () => Trail | undefined {
    this.following = { fromFrame };
    return () => this.following!.trail;
  }

  /** T-states since frame 0. */
  private get time(): number {
    return this.state.frames * this.target.tstatesPerFrame + this.target.z80.clock;
  }

  private forgetProgram(): void {
    this.state = { ...this.state, parked: undefined, lent: undefined, settings: [] };
  }

  private advance(): GuestEvent | undefined {
    const { target, following } = this;
    if (following && this.state.frames >= following.fromFrame) {
      const crashed = (): boolean => target.eventDue()?.kind === "crash";
      following.keeper ??= new TrailRecorder(target.z80, crashed, () => target.basic.line(), target.isProgram);
    }
    const event = target.advance();
    if (target.isStopped()) return undefined;
    this.state = { ...this.state, frames: this.state.frames + 1 };
    if (event?.kind === "crash" && following) following.trail = following.keeper?.end(event.cause === "reset");
    return event;
  }

  /**
   * Runs to a moment, and tells if it came before `givesUp` held at the end of a frame. It does not stop in a frame that
   * has something to tell, which would then be lost if the run ended there.
   */
  private *runTo(moment: Moment, givesUp: (event: GuestEvent | undefined) => boolean = () => false): Frames<boolean> {
    const { target } = this;
    const ends = moment.addresses.map((address) =>
      target.z80.listen(address, () => !target.eventDue() && moment.holds()),
    );
    try {
      for (;;) {
        const event = this.advance();
        if (target.isStopped()) return true;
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
    let passes = this.target.isStopped() && this.target.z80.get("pc") === address ? 1 : 0;
    yield* this.runTo({ addresses: [address], holds: () => passes-- <= 0 });
    return this.time - started;
  }

  private *call(address: number, interrupts: boolean): Frames<number | undefined> {
    const { target } = this;
    const { z80 } = target;
    if (target.eventDue() && !this.isLent) {
      // The program has that to tell first. The registers that were set are for the routine.
      const { parked, settings } = this.state;
      if (parked) restoreContext(z80, parked);
      this.forgetProgram();
      yield this.advance();
      for (const [name, value] of settings) this.setRegister(name, value);
    }
    const { parked = contextOf(z80), lent = target.lend() } = this.state;
    this.state = { ...this.state, parked, lent, settings: [] };
    const sp = (z80.get("sp") - 2) & 0xffff;
    for (const [offset, byte] of wordBytes(RETURN_ADDRESS).entries())
      target.machine.write((sp + offset) & 0xffff, [byte]);
    const registers = { sp, pc: address, iff1: Number(interrupts), iff2: Number(interrupts) };
    for (const [name, value] of Object.entries(registers)) writeRegister(z80, name, value);

    // A routine that has done wrong is not stopped at its return, and would run on from there into the ROM's reset.
    const endParking = z80.listen(RETURN_ADDRESS, () => {
      if (target.eventDue()?.kind !== "crash") return false;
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
      target.reclaim(lent);
      this.forgetProgram();
    }
    return tstates;
  }

  private *goSub(line: number): Frames<number | undefined> {
    const { basic, machine } = this.target;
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
    const { basic, machine, z80 } = this.target;
    basic.alignWithStatement?.();
    if (!basic.isIdle()) yield* this.runTo(basic.betweenStatements, () => basic.isIdle());
    for (const [name, value] of Object.entries(variables))
      assignVariable(machine, z80.get("sp"), basic.variables, name, value);
    return 0;
  }
}
