/** The witness that is a running machine. */

import type {
  Errand,
  GuestEvent,
  GuestValue,
  Machine,
  Model,
  Monitor,
  Place,
  Program,
  Region,
} from "../../machines/machine.ts";
import type { Reference } from "../case/screenshot.ts";
import type { Probe } from "../case/terms.ts";
import type { RowSummary } from "../evidence/format.ts";
import { toHex } from "../evidence/hex.ts";
import { asFailure, Failure } from "../judge/failure.ts";
import { pastFrameLimit } from "../limits.ts";
import { type Block, cleared, isIntact, isSet } from "../observe/block.ts";
import { placeText } from "../observe/location.ts";
import { DisplayView, forNewDisplays, type View } from "../observe/view.ts";
import type { BlockRequest, Contents, Listener, Relapse, Sighting, Witness } from "../observe/witness.ts";
import { addressText, isFault } from "../report/events.ts";
import { Locator } from "./locator.ts";
import { type Origin, referenceView } from "./reference.ts";

export class LiveWitness implements Witness {
  frame = 0;
  readonly program: Program;
  private listener!: Listener;
  private sightings = 0;
  private events = 0;
  private keysDown: readonly string[] = [];
  private readonly locator: Locator;
  /** The view of this frame, for the steps that share it. */
  private present: DisplayView | undefined;
  /** Whether the CPU stands where a step has run it to. What the screen holds there is no accident of timing. */
  private atChosenMoment = false;

  constructor(
    private readonly model: Model,
    private readonly machine: Machine,
    private readonly origin: Origin,
    private readonly frameLimit: number,
    private readonly onFrame?: (frame: number) => void,
  ) {
    this.program = origin.program;
    this.locator = new Locator(model, machine, origin.program);
  }

  beginStep(_index: number, listener: Listener): void {
    this.listener = listener;
    this.sightings = 0;
  }

  passTo(frame: number): void {
    while (this.frame < frame) this.runFrame();
  }

  holdKeys(keys: readonly string[]): void {
    if (keys.join() === this.keysDown.join()) return;
    this.keysDown = keys;
    this.machine.holdKeys(keys);
    this.listener.input({ frame: this.frame, keys: [...keys] });
  }

  type(text: string, held: readonly string[]): void {
    for (const keys of this.machine.type(text)) {
      this.holdKeys([...new Set([...held, ...keys])]);
      this.runFrame();
    }
  }

  write(at: number, bytes: readonly number[]): void {
    this.present = undefined;
    this.machine.write(at, bytes);
  }

  moveMouse(right: number, down: number): void {
    this.machine.moveMouse!(right, down);
  }

  awaitAddress(base: Place | Block, offset: number, limit: number): number | undefined {
    const at = this.poll(limit, () => ("marker" in base ? this.locator.observer(base) : this.locator.place(base)));
    return at === undefined ? undefined : at + offset;
  }

  perform(errand: Errand, limit: number): (Sighting & { tstates: number }) | undefined {
    const frames = this.monitor.perform(errand);
    try {
      while (this.frame < limit) {
        this.beforeFrame();
        const { done, value } = asFailure(() => frames.next());
        this.atChosenMoment = done === true && value !== undefined && errand.do !== "assign";
        if (done) return value === undefined ? undefined : { ...this.look(), tstates: value };
        this.afterFrame(value);
      }
      return undefined;
    } finally {
      frames.return(undefined);
      // The monitor may have typed.
      if (errand.do === "gosub") this.machine.holdKeys(this.keysDown);
    }
  }

  setRegister(name: string, value: number): void {
    this.monitor.setRegister(name, value);
  }

  protect(region: Region): void {
    this.monitor.protect(region);
  }

  referenceView(reference: Reference): View {
    return referenceView(this.model, this.origin, reference);
  }

  look(): Sighting {
    return { number: ++this.sightings, frame: this.frame, read: (probe) => this.read(probe) };
  }

  lookAgain(): Sighting {
    if (this.sightings > 0) this.runFrame();
    return this.look();
  }

  awaitBlock({ observer, fresh, input }: BlockRequest, limit: number): Sighting | undefined {
    let clearedAt: number | undefined;
    return this.poll(limit, () => {
      const at = this.locator.observer(observer);
      // A block that has only now appeared, or has moved, may stand on memory in which an old marker is set.
      if (fresh && at !== undefined && at !== clearedAt)
        for (const { offset, bytes } of observer.marker.map(cleared)) this.write(at + offset, bytes);
      clearedAt = at;
      const block = this.contents(observer, at);
      if (!block || !isSet(observer, block.bytes)) return undefined;
      if (!input) return { ...this.look(), block };
      const given = this.contents(input, this.locator.input(input, block.at));
      return given && !(fresh && isSet(input, given.bytes)) ? { ...this.look(), block, input: given } : undefined;
    });
  }

  whyIncomplete({ observer, fresh, input }: BlockRequest): string | undefined {
    const absence = ({ at }: Block, sought: string): string =>
      typeof at === "object" ? `${placeText(at)} does not exist` : `scan found no place in RAM with ${sought}`;
    const block = this.contents(observer, this.locator.observer(observer));
    if (!block) return absence(observer, "both the guards and the marker");
    if (input && (fresh || isSet(observer, block.bytes))) {
      const given = this.contents(input, this.locator.input(input, block.at));
      if (!given) return absence(input, "the input's guards and with `ready` clear");
      if (isSet(input, given.bytes)) return "the guest never cleared `ready`";
    }
    const { offset, bytes } = observer.marker.find((mark) => !isIntact(mark, block.bytes)) ?? observer.marker[0]!;
    const held = block.bytes.subarray(offset, offset + bytes.length).join(", ");
    return `address ${addressText(this.model, block.at + offset)} holds ${held}, where ${bytes.join(", ")} marks completion`;
  }

  view(): DisplayView {
    this.present ??= DisplayView.of(this.model, this.machine, this.frame);
    return this.present;
  }

  awaitView(accept: (view: View) => boolean, limit: number, relapse?: Relapse): View {
    for (;;) {
      const accepts = forNewDisplays(accept);
      const view = this.poll(limit, () => (accepts(this.view()) ? this.view() : undefined));
      const relapseFrame = view && relapse && this.foresee(relapse);
      if (relapseFrame === undefined) return this.view();
      this.passTo(relapseFrame);
    }
  }

  awaitSerial(accept: (text: string) => boolean, limit: number): string {
    let text: string | undefined;
    this.poll(limit, () => {
      const before = text;
      text = this.machine.serial!();
      return text.length !== before?.length && accept(text) ? text : undefined;
    });
    return text!;
  }

  awaitEvent(limit: number): void {
    const before = this.events;
    while (this.events === before && this.frame < limit) this.runFrame();
  }

  finish(): void {
    const untold = this.frame === 0 && this.machine.untold;
    if (untold && isFault(this.model, untold)) this.runFrame();
    while (this.machine.isFailing?.()) this.runFrame();
  }

  summarise(work: (rewind: () => void) => RowSummary): RowSummary {
    const { frame, sightings, machine } = this;
    const snapshot = machine.save();
    const summary = work(() => {
      machine.restore(snapshot);
      this.frame = frame;
      this.present = undefined;
    });
    this.sightings = sightings;
    return summary;
  }

  private get monitor(): Monitor {
    if (this.machine.monitor) return this.machine.monitor;
    throw new Failure("error", "this emulator cannot be stopped between instructions, which the step needs");
  }

  /** The frame of a relapse, if one is to come. Another emulator cannot look ahead. */
  private foresee({ frames, isIn }: Relapse): number | undefined {
    const { model, machine } = this;
    if (this.atChosenMoment && model.monitor!.showsAtOnce) return undefined;
    return machine.lookAhead?.(() => {
      const relapses = forNewDisplays(isIn);
      for (let frame = this.frame + 1; frame <= this.frame + frames; frame++) {
        machine.runFrame();
        if (relapses(DisplayView.of(model, machine, frame))) return frame;
      }
      return undefined;
    });
  }

  private runFrame(): void {
    this.beforeFrame();
    this.afterFrame(this.machine.runFrame());
  }

  private beforeFrame(): void {
    if (this.frame >= this.frameLimit) throw pastFrameLimit(this.frameLimit);
    this.atChosenMoment = false;
    this.present = undefined;
  }

  private afterFrame(event: GuestEvent | undefined): void {
    this.frame++;
    this.onFrame?.(this.frame);
    if (!event) return;
    this.events++;
    this.listener.event({ frame: this.frame, ...event });
  }

  private read(probe: Probe): GuestValue | undefined {
    const { machine } = this;
    switch (probe.kind) {
      case "peek":
        return machine.read(probe.address, 1)[0];
      case "read":
        return toHex(machine.read(probe.address, probe.length));
      case "reading":
        return machine.reading!(probe.name);
      case "register":
        return machine.register(probe.name);
      case "symbol":
        return this.locator.place({ symbol: probe.name });
      case "variable":
        return machine.variable(probe.name);
    }
  }

  private contents({ size }: Block, at: number | undefined): Contents | undefined {
    return at === undefined ? undefined : { at, bytes: this.machine.read(at, size) };
  }

  /** Asks now and after each frame, until there is an answer or `limit` has come. */
  private poll<Answer>(limit: number, ask: () => Answer | undefined): Answer | undefined {
    for (;;) {
      const answer = ask();
      if (answer !== undefined || this.frame >= limit) return answer;
      this.runFrame();
    }
  }
}
