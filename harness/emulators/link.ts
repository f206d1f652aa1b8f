/** A worker's hold on one emulator. */

import {
  EmulatorFailure,
  type Remote,
  type RemoteAbility,
  type RemotePicture,
  Unsupported,
} from "../../machines/remote.ts";
import { lacks } from "./needs.ts";
import type { Request } from "./owner.ts";
import type { Connection, Greeting, Hardware } from "./protocol.ts";

/** Each read is a round trip to another process, so small ones are served from pages that last until the next change. */
const PAGE_BYTES = 256;
/** More than a frame has instructions. */
const MOST_STOPS_IN_A_FRAME = 20_000;

type Method<Name extends Request> = NonNullable<Connection[Name]>;

export class Link implements Remote {
  /** The first thing that went wrong. It ends the run even if an expression or an oracle has caught it. */
  trouble: unknown;
  private readonly pages = new Map<number, Uint8Array>();
  private lastPicture: RemotePicture | undefined;

  constructor(
    private readonly name: string,
    private readonly hardware: Hardware,
    private readonly greeting: Greeting,
    private readonly send: (request: Request, details: readonly unknown[]) => unknown,
  ) {}

  can(ability: RemoteAbility): boolean {
    return this.greeting.can.includes(ability);
  }

  load(start: Parameters<Remote["load"]>[0]): void {
    this.ask("load", { ...this.hardware, ...start });
  }

  watch(addresses: readonly number[]): void {
    this.needing("watch").ask("watch", addresses);
  }

  runFrame(onWatched?: (address: number) => void): void {
    this.lastPicture = undefined;
    let at = this.ask("run", 1);
    for (let stops = 0; at !== undefined; at = this.ask("resume")) {
      if (++stops > MOST_STOPS_IN_A_FRAME)
        this.fail(new EmulatorFailure(`${this.name} keeps stopping at ${at}, and never ends the frame`));
      this.pages.clear();
      try {
        onWatched?.(at);
      } catch (error) {
        // It stands in mid-frame, and can do no more.
        this.fail(error);
      }
    }
    this.pages.clear();
  }

  read(address: number, length: number): Uint8Array {
    if (length === 0) return new Uint8Array();
    const offset = address % PAGE_BYTES;
    if (offset + length > PAGE_BYTES) return this.ask("read", address, length);
    const page = this.pages.get(address - offset) ?? this.ask("read", address - offset, PAGE_BYTES);
    this.pages.set(address - offset, page);
    return page.slice(offset, offset + length);
  }

  write(address: number, bytes: ArrayLike<number>): void {
    this.pages.clear();
    this.needing("write").ask("write", address, Uint8Array.from(bytes));
  }

  holdKeys(keys: Iterable<string>): void {
    this.needing("keys").ask("holdKeys", [...keys]);
  }

  registers(): Record<string, number> {
    return this.needing("registers").ask("registers");
  }

  picture(): RemotePicture {
    this.lastPicture ??= this.needing("picture").ask("picture");
    return this.lastPicture;
  }

  fail(error: unknown): never {
    this.trouble ??= error;
    throw this.trouble;
  }

  private needing(ability: RemoteAbility): this {
    return this.can(ability) ? this : this.fail(new Unsupported(lacks(this.name, ability)));
  }

  private ask<Name extends Request>(
    request: Name,
    ...details: Parameters<Method<Name>>
  ): Awaited<ReturnType<Method<Name>>> {
    if (this.trouble) throw this.trouble;
    try {
      return this.send(request, details) as Awaited<ReturnType<Method<Name>>>;
    } catch (error) {
      this.fail(error);
    }
  }
}
