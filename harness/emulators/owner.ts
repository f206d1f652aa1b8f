/** The main thread's side: it starts each emulator that a worker asks for, passes calls on, and ends it. */

import { randomUUID } from "node:crypto";
import { type Adapter, adapterFor, hashOfBinary } from "./adapters.ts";
import { answerCalls, type EmulatorChoice } from "./bridge.ts";
import { TIME_LIMIT_SECONDS } from "./process.ts";
import type { Connection, Greeting, Hardware } from "./protocol.ts";

export type Request = Exclude<keyof Connection, "close">;

/** `file` is the case's whole path. A run may have several emulators at once, which are numbered from 0. */
export type Call = { readonly file: string } & (
  | { readonly do: "start"; readonly hardware: Hardware }
  | { readonly do: "ask"; readonly number: number; readonly request: Request; readonly details: readonly unknown[] }
  | { readonly do: "close" | "identify" }
);

export interface Identity {
  readonly name: string;
  readonly version: string;
  readonly sha256: string;
}

export class EmulatorOwner {
  readonly choice: EmulatorChoice;
  private readonly adapter: Adapter;
  private readonly connections = new Map<string, Connection[]>();
  private readonly stopAnswering: () => void;
  private greeting: Greeting | undefined;
  private hash: Promise<string> | undefined;

  /** If the emulator is `needed`, its absence is found now, once for all cases. */
  constructor(
    text: string,
    needed: boolean,
    private readonly timeLimitSeconds = TIME_LIMIT_SECONDS,
  ) {
    this.adapter = adapterFor(text);
    if (needed) this.adapter.binary();
    const { machines, mostFrames } = this.adapter;
    this.choice = { name: this.adapter.name, machines, mostFrames, channel: randomUUID() };
    this.stopAnswering = answerCalls(this.choice.channel, (call: Call) => this.answer(call));
  }

  /** Nothing, until it has been started once. */
  private async identity(): Promise<Identity | undefined> {
    if (!this.greeting) return undefined;
    this.hash ??= hashOfBinary(this.adapter);
    return { name: this.greeting.emulator, version: this.greeting.version, sha256: await this.hash };
  }

  /** Ends the emulators that a case's worker has left, if it died, and puts the emulator's name to the result. */
  async caseEnded<Result extends object>(path: string, result: Result | undefined): Promise<Result | undefined> {
    await this.release(path);
    return result && { ...result, emulator: (await this.identity()) ?? { name: this.adapter.name } };
  }

  private async release(file: string): Promise<void> {
    const connections = this.connections.get(file) ?? [];
    this.connections.delete(file);
    await Promise.all(connections.map((connection) => connection.close()));
  }

  async close(): Promise<void> {
    this.stopAnswering();
    await Promise.all([...this.connections.keys()].map((file) => this.release(file)));
  }

  private async answer(call: Call): Promise<unknown> {
    const connections = this.connections.get(call.file) ?? [];
    switch (call.do) {
      case "start": {
        const connection = this.adapter.start(call.hardware, this.timeLimitSeconds);
        this.connections.set(call.file, [...connections, connection]);
        this.greeting = await connection.greet();
        return { number: connections.length, greeting: this.greeting };
      }
      case "ask": {
        const connection = connections[call.number]!;
        return Reflect.apply(connection[call.request]!, connection, call.details);
      }
      case "close":
        return this.release(call.file);
      case "identify":
        return this.identity();
    }
  }
}
