/** A case as it runs on another emulator: the same plans, with a model whose machines are that emulator's. */

import type { Machine, Model, Program, SnapshotCache } from "../../machines/machine.ts";
import { EmulatorFailure, type RemoteMachine, Unsupported } from "../../machines/remote.ts";
import type { Case, Elsewhere, Plan } from "../case/plan.ts";
import type { RunRecord } from "../evidence/format.ts";
import { type Rgba, toRgba } from "../evidence/pictures.ts";
import { shown } from "../files.ts";
import { unjudged } from "../report/findings.ts";
import type { RunResult } from "../report/results.ts";
import { type EmulatorChoice, withCalls } from "./bridge.ts";
import { Link } from "./link.ts";
import { abilitiesNeeded, lacks } from "./needs.ts";
import type { Call, Identity } from "./owner.ts";
import { inTheirBorder } from "./paper.ts";
import type { Greeting } from "./protocol.ts";

/** One run's use of the emulator. */
class Visit implements Elsewhere {
  private readonly adapter: string;
  private machine: RemoteMachine | undefined;
  private links: Link[] = [];

  constructor(
    private readonly choice: EmulatorChoice,
    private readonly file: string,
    private readonly plan: Plan,
    private readonly ask: (call: Call) => unknown,
  ) {
    this.adapter = choice.name;
  }

  signature(): RunRecord["emulator"] {
    const identity = this.ask({ do: "identify", file: this.file }) as Identity | undefined;
    return { name: "", version: "", ...identity, adapter: this.adapter, begins: this.plan.model.remote?.begins };
  }

  inItsBorder(ours: Rgba): Rgba {
    const { draw, paper } = this.plan.model.remote!;
    return inTheirBorder(ours, toRgba(draw(this.machine!.display())), paper);
  }

  during<Result>(run: () => Result): Result | { result: RunResult } {
    const { plan } = this;
    const trouble = (): unknown => this.links.find((link) => link.trouble)?.trouble;
    try {
      const result = run();
      if (trouble()) throw trouble();
      return result;
    } catch (thrown) {
      const error = trouble() ?? thrown;
      if (error instanceof Unsupported) return { result: { ...unjudged(plan, "skipped"), reason: error.message } };
      if (!(error instanceof EmulatorFailure)) throw error;
      return { result: unjudged(plan, "failed", { message: error.message, file: shown(this.file), line: plan.line }) };
    } finally {
      this.ask({ do: "close", file: this.file });
      this.links = [];
      this.machine = undefined;
    }
  }

  start(firmware: Uint8Array, program: Program, cache?: SnapshotCache): Machine {
    const { adapter, file, plan } = this;
    const { name: machine, configuration, remote } = plan.model;
    const noSuchMachine = new Unsupported(`${adapter} is not driven as ${machine}`);
    if (!remote || this.choice.machines?.includes(machine) === false) throw noSuchMachine;
    const needed = abilitiesNeeded(plan, remote, adapter);

    const hardware = { machine, configuration, firmware };
    const { number, greeting } = this.ask({ do: "start", file, hardware }) as { number: number; greeting: Greeting };
    const link = new Link(adapter, hardware, greeting, (request, details) =>
      this.ask({ do: "ask", file, number, request, details }),
    );
    this.links.push(link);
    if (!greeting.machines.includes(machine)) throw noSuchMachine;
    for (const [ability, by] of needed)
      if (!link.can(ability)) throw new Unsupported(`${lacks(adapter, ability)}, which ${by} needs`);
    const started = remote.start(link, firmware, program, cache);
    this.machine ??= started;
    return this.completed(started, link);
  }

  /** The harness takes it for a whole `Machine`. Calling a part that it lacks then skips the run. */
  private completed(machine: RemoteMachine, link: Link): Machine {
    const { adapter, plan } = this;
    const unsupported = (part: string): never => link.fail(new Unsupported(lacks(adapter, part)));
    const added: Partial<Machine> = {
      register: (name) => link.registers()[name] ?? unsupported(`regs.${name}`),
      // Only a generated table saves, and it goes back only to shrink a row that has failed.
      save: () => undefined,
      restore: () =>
        plan.kind === "control"
          ? link.fail(new Unsupported(`${adapter} cannot go back, to shrink a generated row`))
          : link.fail(new EmulatorFailure(`a generated row failed on ${adapter}, which cannot go back to shrink it`)),
      lookAhead: undefined,
      swappedRam: undefined,
      untold: machine.untold,
      isFailing: () => machine.isFailing?.() ?? false,
    };
    return new Proxy(added as Machine, {
      get(_, part: Exclude<keyof Machine & keyof RemoteMachine, "untold">) {
        if (part in added) return added[part];
        return machine[part]?.bind(machine) ?? (() => unsupported(part));
      },
    });
  }
}

/** Lends `work` the case on the other emulator. Nothing is started until a run is. */
export function onEmulator<Result>(theCase: Case, choice: EmulatorChoice, work: (theCase: Case) => Result): Result {
  return withCalls(choice.channel, (ask: (call: Call) => unknown) => {
    const plans = theCase.plans.map((plan): Plan => {
      const visit = new Visit(choice, theCase.path, plan, ask);
      const { draw, readText, cells } = plan.model.remote ?? plan.model;
      const model: Model = { ...plan.model, draw, readText, cells, start: visit.start.bind(visit) };
      return { ...plan, model, elsewhere: visit };
    });
    return work({ ...theCase, plans, emulator: choice.name });
  });
}
