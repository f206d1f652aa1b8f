/** A case as it runs on another emulator: the same plans, with machines that are that emulator's. */

import type { BasicMachine, Model, Program } from "../../machines/machine.ts";
import { EmulatorFailure, Unsupported } from "../../machines/remote.ts";
import { snapshots } from "../base/boot-cache.ts";
import { type Rgba, toRgba } from "../base/pictures.ts";
import type { Case, EmulatorSignature, ExternalEmulator, Interruption, Plan } from "../case/plan.ts";
import type { Emulator } from "../driver/live-driver.ts";
import { type EmulatorChoice, withCalls } from "./bridge.ts";
import { Link } from "./link.ts";
import { abilitiesNeeded, lacks } from "./needs.ts";
import type { Call, Identity } from "./owner.ts";
import { inTheirBorder } from "./paper.ts";
import type { Greeting } from "./protocol.ts";

/** One run's use of the emulator. */
class ExternalRun implements ExternalEmulator {
  /** Our model, reading the emulator's displays. */
  readonly model: Model;
  private readonly adapter: string;
  private machine: BasicMachine | undefined;
  private links: Link[] = [];

  constructor(
    private readonly choice: EmulatorChoice,
    private readonly file: string,
    private readonly plan: Plan,
    private readonly ask: (call: Call) => unknown,
  ) {
    this.adapter = choice.name;
    const { screen, remote } = plan.model;
    this.model = { ...plan.model, keyReads: undefined, liveness: undefined, screen: { ...screen, ...remote?.screen } };
  }

  withFirmware(firmware: Uint8Array): Emulator {
    const { adapter, plan } = this;
    return {
      model: this.model,
      start: (program) => this.start(firmware, program),
      lacks: (what) => {
        const link = this.links[0]!;
        if (what !== "snapshots") return link.fail(new Unsupported(lacks(adapter, what)));
        // Only a generated table goes back, to shrink a row that has failed.
        return plan.kind === "control"
          ? link.fail(new Unsupported(`${adapter} cannot go back, to shrink a generated row`))
          : link.fail(new EmulatorFailure(`a generated row failed on ${adapter}, which cannot go back to shrink it`));
      },
    };
  }

  signature(): EmulatorSignature {
    const identity = this.ask({ do: "identify", file: this.file }) as Identity | undefined;
    return { name: "", version: "", ...identity, adapter: this.adapter, begins: this.model.remote?.begins };
  }

  inItsBorder(ours: Rgba): Rgba {
    const { screen, remote } = this.model;
    return inTheirBorder(ours, toRgba(screen.draw(this.machine!.display())), remote!.paper);
  }

  during<Result>(run: () => Result, interrupted: (why: Interruption) => Result): Result {
    const trouble = (): unknown => this.links.find((link) => link.trouble)?.trouble;
    try {
      const result = run();
      if (trouble()) throw trouble();
      return result;
    } catch (thrown) {
      const error = trouble() ?? thrown;
      if (error instanceof Unsupported) return interrupted({ unsupported: error.message });
      if (!(error instanceof EmulatorFailure)) throw error;
      return interrupted({ failure: error.message });
    } finally {
      this.ask({ do: "close", file: this.file });
      this.links = [];
      this.machine = undefined;
    }
  }

  private start(firmware: Uint8Array, program: Program): BasicMachine {
    const { adapter, file, plan } = this;
    const { name: machine, configuration, remote } = plan.model;
    const noSuchMachine = new Unsupported(`${adapter} is not driven as ${machine}`);
    if (!remote || this.choice.machines?.includes(machine) === false) throw noSuchMachine;
    const { mostFrames = Number.POSITIVE_INFINITY } = this.choice;
    if (plan.steps.reduce((frames, { traits }) => frames + (traits.leastFrames ?? 0), 0) > mostFrames)
      throw new Unsupported(`${adapter} is driven for only ${mostFrames} frames from power-on`);
    const needed = abilitiesNeeded(plan, remote, adapter);
    if (program.bootFrames && (plan.fails?.report || plan.steps.some(({ traits }) => traits.expects)))
      throw new Unsupported(`${adapter} cannot be used to see how a disk's program ends`);

    const hardware = { machine, configuration, firmware };
    const { number, greeting } = this.ask({ do: "start", file, hardware }) as { number: number; greeting: Greeting };
    const link = new Link(adapter, hardware, greeting, (request, details) =>
      this.ask({ do: "ask", file, number, request, details }),
    );
    this.links.push(link);
    if (!greeting.machines.includes(machine)) throw noSuchMachine;
    for (const [ability, by] of needed)
      if (!link.can(ability)) throw new Unsupported(`${lacks(adapter, ability)}, which ${by} needs`);
    const started = Object.assign(remote.start(link, firmware, program, snapshots), {
      register: (name: string) => link.registers()[name] ?? link.fail(new Unsupported(lacks(adapter, `regs.${name}`))),
    });
    this.machine ??= started;
    return started;
  }
}

/** Lends `work` the case on the other emulator. Nothing is started until a run is. */
export function onEmulator<Result>(theCase: Case, choice: EmulatorChoice, work: (theCase: Case) => Result): Result {
  return withCalls(choice.channel, (ask: (call: Call) => unknown) => {
    const plans = theCase.plans.map((plan): Plan => {
      const external = new ExternalRun(choice, theCase.path, plan, ask);
      return { ...plan, model: external.model, external };
    });
    return work({ ...theCase, plans, emulator: choice.name });
  });
}
