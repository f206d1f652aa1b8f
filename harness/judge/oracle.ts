/** Loads the user's oracles and calls them, trusting nothing that they return. */

import { inspect } from "node:util";
import { InputError } from "../../machines/machine.ts";
import { readBytes, shown } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import type { Block, Fields } from "../driver/block.ts";
import { Failure } from "../driver/failure.ts";
import { loadAfresh, notingModules } from "./oracle-modules.ts";

/** The user's code, and its time limit. */
export interface Running {
  readonly what: string;
  readonly seconds: number;
}

/** Told when the user's code starts to run, and with nothing when it has returned. */
export type OracleWatch = (running: Running | undefined) => void;

export const describe = (value: unknown): string =>
  inspect(value, { depth: 1, breakLength: Infinity, maxStringLength: 40, maxArrayLength: 4 });

export class Oracles {
  private readonly path: string | undefined;
  private exports: Readonly<Record<string, unknown>> | undefined;

  /** `module` is a path, or the exports themselves. */
  constructor(
    module: string | Readonly<Record<string, unknown>> | undefined,
    private readonly watch: OracleWatch = () => {},
  ) {
    if (typeof module === "string") this.path = module;
    else this.exports = module;
  }

  /** Calls the export `name` once with each list of arguments. */
  call(name: string, argumentLists: readonly unknown[][]): unknown[] {
    const oracle = this.exported(name);
    return this.running(name, () => argumentLists.map((list) => oracle(...list)));
  }

  /** Does `work`, which runs the code of the oracle `name`, under the time limit. */
  running<Result>(name: string, work: () => Result): Result {
    try {
      return this.watched({ what: `the oracle ${name}`, seconds: LIMITS.oracleSeconds }, work);
    } catch (error) {
      if (error instanceof Failure) throw error;
      const place = error instanceof Error && error.stack?.split("\n").find((line) => line.includes(this.path!));
      const message = error instanceof Error ? error.message : describe(error);
      throw new Failure("error", `the oracle ${name} threw: ${message}`, { details: place ? [place.trim()] : [] });
    }
  }

  exported(name: string): (...parameters: unknown[]) => unknown {
    this.exports ??= this.load();
    const found = Object.hasOwn(this.exports, name) && this.exports[name];
    if (typeof found === "function") return found as () => unknown;
    const names = Object.keys(this.exports).join(", ") || "nothing";
    throw new InputError(
      `${this.path ? shown(this.path) : "`oracle`"} exports no function "${name}". It exports: ${names}.`,
    );
  }

  private load(): Record<string, unknown> {
    const path = this.path!;
    readBytes(path);
    try {
      return this.watched({ what: `loading ${shown(path)}`, seconds: LIMITS.oracleLoadSeconds }, () =>
        loadAfresh(path),
      );
    } catch (error) {
      throw new InputError(`${shown(path)} does not load: ${(error as Error).message}`);
    }
  }

  private watched<Result>(running: Running, work: () => Result): Result {
    this.watch(running);
    try {
      return notingModules(work);
    } finally {
      this.watch(undefined);
    }
  }
}

/** The entries of what an oracle returned, which must be a plain object with something in it. */
export function entriesOf(answer: unknown, oracle: string, wanted: string): [string, unknown][] {
  if (answer instanceof Promise) {
    answer.catch(() => {});
    throw new Failure("error", `${oracle} returned a promise. An oracle is a plain function, not an async one`);
  }
  const entries = typeof answer === "object" && answer !== null && !Array.isArray(answer) ? Object.entries(answer) : [];
  if (entries.length === 0)
    throw new Failure("error", `${oracle} returned no fields: it gave ${describe(answer)}, and must give ${wanted}`);
  return entries;
}

/** What an oracle expects of the observer's fields, in the observer's order. True and false stand for 1 and 0. */
export function expectedFields(answer: unknown, observer: Pick<Block, "fields">, oracle: string): Fields {
  const names = observer.fields.map(({ name }) => name);
  const entries = entriesOf(answer, oracle, "the expected value of some of the observer's fields");
  for (const [name, value] of entries) {
    if (!names.includes(name))
      throw new Failure(
        "error",
        `${oracle} returned the unknown field "${name}". The observer has: ${names.join(", ")}`,
      );
    if (typeof value !== "boolean" && typeof value !== "bigint" && !Number.isSafeInteger(value)) {
      throw new Failure("error", `${oracle} returned ${describe(value)} for ${name}, which is not a whole number`);
    }
  }
  const inOrder = entries.sort(([a], [b]) => names.indexOf(a) - names.indexOf(b));
  return Object.fromEntries(inOrder.map(([name, value]) => [name, Number(value) + 0]));
}

/** A phrase for each field that is not as expected. */
export function differences(expected: Fields, observed: Fields): string[] {
  return Object.entries(expected)
    .filter(([name, value]) => observed[name] !== value)
    .map(([name, value]) => `${name}: expected ${value}, observed ${observed[name]}`);
}
